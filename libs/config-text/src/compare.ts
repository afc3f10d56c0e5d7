type Keys = ReadonlyMap<string, string>;

/** `before` is null for a key that is added, and `after` for one that is removed. */
export interface KeyDifference {
  readonly key: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** Sorted by key. */
export function diffKeys(before: Keys, after: Keys): KeyDifference[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => before.get(key) !== after.get(key))
    .sort()
    .map((key) => ({ key, before: before.get(key) ?? null, after: after.get(key) ?? null }));
}
