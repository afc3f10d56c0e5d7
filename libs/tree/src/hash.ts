// Snapshots store the digest that is built from these hashes, so changing one changes their format.
import type { Memory } from '@quorate/protocol';
import { crc32 } from 'node:zlib';

const NATIVE_HASH_BYTES = 256;

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

export function hashBytes(memory: Memory, start: number, length: number, seed: number): number {
  const { view } = memory;
  const end = start + length;
  // Two chains, so that one's multiplication does not wait for the other's.
  let even = mix(seed, length);
  let odd = seed;
  let at = start;
  for (; at + 16 <= end; at += 16) {
    even = mix(mix(even, view.getInt32(at, true)), view.getInt32(at + 8, true));
    odd = mix(mix(odd, view.getInt32(at + 4, true)), view.getInt32(at + 12, true));
  }
  for (; at + 4 <= end; at += 4) even = mix(even, view.getInt32(at, true));
  for (; at < end; at++) even = mix(even, view.getUint8(at));
  return mix(mix(even, 0), odd);
}

/** Faster on long input, but not for an index: no seed keeps a client from choosing inputs with the same CRC. */
export function hashContent(memory: Memory, start: number, length: number): number {
  if (length <= NATIVE_HASH_BYTES) return hashBytes(memory, start, length, 0);
  return crc32(memory.bytes.subarray(start, start + length)) | 0;
}
