import { LIMITS } from './limits';

export type Pair = readonly [key: string, value: string];
export type Nested = string | Nested[] | NestedMap;
export interface NestedMap {
  [name: string]: Nested;
}

const FIRST_NAME = /^.[^.[]*/s;
const NEXT_NAME = /^\.[^.[]/;
const INDEX = /^\[(0|[1-9]\d*)\]/;

/**
 * Flat keys as maps and lists. Keys that no tree can hold, such as `a.b` with `a.b.c`, or a list with a gap, keep the
 * rest of their names in one piece. So flattening the result gives the same keys.
 */
export function nest(pairs: readonly Pair[], depth = 1): NestedMap {
  const members = [...groupByPrefix(pairs, FIRST_NAME)].flatMap(([name, tails]): [string, Nested][] => {
    const node = nodeOf(tails, depth + 1);
    return node === null ? tails.map(([tail, value]) => [name + tail, value]) : [[name, node]];
  });
  return Object.fromEntries(members);
}

/** `tails` are what follows the node's own name in each of its keys. */
function nodeOf(tails: readonly Pair[], depth: number): Nested | null {
  if (tails.length === 1 && tails[0][0] === '') return tails[0][1];
  if (depth > LIMITS.depth / 2) return null;
  if (tails.every(([tail]) => NEXT_NAME.test(tail))) {
    return nest(
      tails.map(([tail, value]) => [tail.slice(1), value]),
      depth,
    );
  }
  if (!tails.every(([tail]) => INDEX.test(tail))) return null;
  const groups = groupByPrefix(tails, INDEX);
  const items = Array.from({ length: groups.size }, (_, index) => {
    const item = groups.get(`[${index}]`);
    return item === undefined ? null : nodeOf(item, depth + 1);
  });
  return items.every((item) => item !== null) ? items : null;
}

function groupByPrefix(pairs: readonly Pair[], pattern: RegExp): Map<string, Pair[]> {
  const groups = new Map<string, Pair[]>();
  for (const [key, value] of pairs) {
    const prefix = pattern.exec(key)?.[0] ?? '';
    const group = groups.get(prefix) ?? [];
    group.push([key.slice(prefix.length), value]);
    groups.set(prefix, group);
  }
  return groups;
}
