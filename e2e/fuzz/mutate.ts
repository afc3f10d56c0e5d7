import { Dice } from '../../libs/simulator/src/world/dice';

export { Dice };

const EDGE_INTS = [0, 1, 2, -1, -2, 255, 256, 0xffff, 0xfffff, 0x100000, 0x1000000, 0x7fffffff, -0x80000000];
const EDGE_BYTES = [0, 1, 2, 3, 4, 0x2e, 0x2f, 0x7f, 0x80, 0xff];

type Mutation = (bytes: Buffer, at: number, dice: Dice, other: Buffer) => Buffer;

const splice = (bytes: Buffer, at: number, removed: number, added: Buffer) =>
  Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);

function pieceOf(bytes: Buffer, dice: Dice): Buffer {
  const start = dice.integer(0, bytes.length);
  return bytes.subarray(start, start + Math.floor(dice.scale(1, 200)));
}

function changeInt(bytes: Buffer, at: number, change: (value: number) => number): Buffer {
  if (at + 4 <= bytes.length) bytes.writeInt32BE(change(bytes.readInt32BE(at)) | 0, at);
  return bytes;
}

/** Where the next small integer is, which is likely to be a length, a count or a type. */
function fieldAfter(bytes: Buffer, at: number): number {
  while (at + 4 < bytes.length && !(bytes[at] === 0 && bytes[at + 1] === 0 && bytes[at + 3] !== 0)) at++;
  return at;
}

/** Gives a string other content with the right length, so that what follows it still decodes. */
function rewriteString(bytes: Buffer, at: number, dice: Dice): Buffer {
  const start = bytes.indexOf(0x2f, at) - 4;
  const length = start < 0 ? -1 : bytes.readInt32BE(start);
  if (length < 0 || start + 4 + length > bytes.length) return bytes;
  const text = Buffer.from(
    dice.pick(['', '/', '//', 'a', '/a', '/a/', '/a/b', '/a/e', '/zookeeper', '/zookeeper/config']),
  );
  return splice(
    changeInt(bytes, start, () => text.length),
    start + 4,
    length,
    text,
  );
}

const MUTATIONS: Mutation[] = [
  (bytes, at, dice) => ((bytes[at] ^= 1 << dice.integer(0, 7)), bytes),
  (bytes, at, dice) => ((bytes[at] = dice.integer(0, 255)), bytes),
  (bytes, at, dice) => ((bytes[at] = dice.pick(EDGE_BYTES)), bytes),
  (bytes, at, dice) => changeInt(bytes, at, () => dice.pick(EDGE_INTS)),
  (bytes, at, dice) => changeInt(bytes, fieldAfter(bytes, at), () => dice.pick(EDGE_INTS)),
  (bytes, at, dice) => changeInt(bytes, fieldAfter(bytes, at), (value) => value + dice.integer(-4, 4)),
  rewriteString,
  (bytes, at) => bytes.subarray(0, at),
  (bytes, at, dice) => splice(bytes, at, dice.integer(1, 16), Buffer.alloc(0)),
  (bytes, at, dice) => splice(bytes, at, 0, pieceOf(bytes, dice)),
  (bytes, at, dice, other) => (pieceOf(other, dice).copy(bytes, at), bytes),
];

/** A copy that differs by one change or a few. `other` is a valid input to borrow pieces from. */
export function mutate(valid: Buffer, dice: Dice, other = valid): Buffer {
  let bytes: Buffer = Buffer.from(valid);
  do bytes = dice.pick(MUTATIONS)(bytes, dice.integer(0, Math.max(bytes.length - 1, 0)), dice, other);
  while (dice.chance(0.25) || (valid.length > 0 && bytes.equals(valid)));
  return bytes;
}

export const mutateOneOf = (samples: readonly Buffer[], dice: Dice) =>
  mutate(dice.pick(samples), dice, dice.pick(samples));

/** The same bytes, as a socket or a file might deliver them. */
export function inPieces(bytes: Buffer, dice: Dice): Buffer[] {
  const at = dice.integer(1, bytes.length);
  return at < bytes.length && dice.chance(0.2) ? [bytes.subarray(0, at), bytes.subarray(at)] : [bytes];
}
