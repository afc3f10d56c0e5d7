const TWO_TO_32 = 0x1_0000_0000;

/** Reads a 64-bit integer as a number, which is exact up to 2^53: enough for times and zxids. */
export function getLong(view: DataView, at: number): number {
  return view.getInt32(at) * TWO_TO_32 + view.getUint32(at + 4);
}

export function setLong(view: DataView, at: number, value: number): void {
  const high = Math.floor(value / TWO_TO_32);
  view.setInt32(at, high);
  view.setUint32(at + 4, value - high * TWO_TO_32);
}

export const MAX_ZXID_COUNTER = 0xffff_ffff;

/** A zxid is an epoch above a 32-bit counter. As a number it stays exact for two million epochs. */
export function zxidOf(epoch: number, counter: number): number {
  return epoch * TWO_TO_32 + counter;
}

/** Whether a number from outside can be an epoch, and leaves room for later ones. */
export function isEpoch(epoch: number): boolean {
  return epoch >= 0 && epoch < 2_000_000;
}

export function epochOf(zxid: number): number {
  return Math.floor(zxid / TWO_TO_32);
}

export function counterOf(zxid: number): number {
  return zxid - epochOf(zxid) * TWO_TO_32;
}

/** A zxid or a session id, as ZooKeeper prints it. */
export function hex(value: number | bigint): string {
  return `0x${BigInt.asUintN(64, BigInt(value)).toString(16)}`;
}
