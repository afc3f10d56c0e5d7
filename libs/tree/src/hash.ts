import type { Memory } from '@quorate/protocol';
import { crc32 } from 'node:zlib';

const NATIVE_HASH_BYTES = 1024;

export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Snapshots store the digest that is built from this hash, so changing it changes their format. */
export function hashBytes(memory: Memory, start: number, length: number, seed: number): number {
  if (length > NATIVE_HASH_BYTES) return mix(seed, crc32(memory.bytes.subarray(start, start + length)));
  const { view } = memory;
  const end = start + length;
  let hash = mix(seed, length);
  let at = start;
  for (; at + 4 <= end; at += 4) hash = mix(hash, view.getInt32(at, true));
  for (; at < end; at++) hash = mix(hash, view.getUint8(at));
  return mix(hash, 0);
}
