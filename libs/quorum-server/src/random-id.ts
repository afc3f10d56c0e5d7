import type { Random } from '@quorate/host';

/** A positive integer of 53 bits, the most that a number holds exactly. */
export function randomId(random: Random): number {
  return Number(random.bytes(8).readBigUInt64BE() >> 11n) || 1;
}
