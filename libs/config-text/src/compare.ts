type Keys = ReadonlyMap<string, string>;

/** `before` is null for a key that is added, and `after` for one that is removed. */
export interface KeyDifference {
  readonly key: string;
  readonly before: string | null;
  readonly after: string | null;
}

/** A key that both sides changed, each in its own way. Null is an absent key. */
export interface Conflict {
  readonly key: string;
  readonly base: string | null;
  readonly mine: string | null;
  readonly theirs: string | null;
}

export interface MergeResult {
  /** Both sides' changes. Where they conflict it holds mine, so that nothing typed is lost. */
  readonly merged: Map<string, string>;
  readonly conflicts: Conflict[];
}

/** Sorted by key. */
export function diffKeys(before: Keys, after: Keys): KeyDifference[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((key) => before.get(key) !== after.get(key))
    .sort()
    .map((key) => ({ key, before: before.get(key) ?? null, after: after.get(key) ?? null }));
}

/** Applies my changes since `base` to theirs. */
export function mergeKeys(base: Keys, mine: Keys, theirs: Keys): MergeResult {
  const merged = new Map(theirs);
  const conflicts: Conflict[] = [];
  for (const { key, before, after } of diffKeys(base, mine)) {
    const their = theirs.get(key) ?? null;
    if (their !== before && their !== after) conflicts.push({ key, base: before, mine: after, theirs: their });
    if (after === null) merged.delete(key);
    else merged.set(key, after);
  }
  return { merged, conflicts };
}
