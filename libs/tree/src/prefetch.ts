import { type Reader, Span } from '@quorate/protocol';
import type { NodeStore } from './node-store';

/** How many requests one call looks at. */
export const PREFETCH_WINDOW = 32;
/** A smaller tree stays in the processor's caches. */
const MIN_NODES = 16_384;
/** An xid, an opcode and the length of a path. */
const PATH_AT = 12;

const hashes = new Int32Array(PREFETCH_WINDOW);
const path = new Span();

/**
 * Warms the caches for the next requests of a pipeline. Most requests start with a path, and taking another's bytes
 * for one only wastes a lookup.
 */
export function prefetchFor(frames: Reader, nodes: NodeStore): void {
  if (nodes.count < MIN_NODES) return;
  let count = 0;
  while (count < PREFETCH_WINDOW && frames.remaining >= 4) {
    const length = frames.int();
    if (length < PATH_AT || length > frames.remaining) break;
    const pathStart = frames.skip(length) + PATH_AT;
    const pathLength = frames.memory.view.getUint32(pathStart - 4);
    if (pathLength <= length - PATH_AT) hashes[count++] = nodes.hashOf(path.set(frames.memory, pathStart, pathLength));
  }
  nodes.prefetch(hashes, count);
}
