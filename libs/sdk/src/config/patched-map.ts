type Texts = ReadonlyMap<string, string>;

/** A longer patch is folded into a new base. */
const MAX_PATCH_KEYS = 64;

/**
 * A map that never changes, made of a shared base and a short patch. So a release costs a listener time for the keys
 * that it changes, and not for those that it leaves alone. Only iterating spells it out.
 */
export class PatchedMap implements Texts {
  private whole: Texts | undefined;

  constructor(
    private readonly base: Texts = new Map(),
    /** Undefined removes a key. */
    private readonly patch: ReadonlyMap<string, string | undefined> = new Map(),
  ) {}

  /** At least the keys in which two maps differ. */
  static mayDiffer(first: Texts, second: Texts): string[] {
    if (first === second) return [];
    if (first instanceof PatchedMap && second instanceof PatchedMap && first.base === second.base) {
      return [...first.patch.keys(), ...second.patch.keys()];
    }
    return [...first.keys(), ...second.keys()].filter((key) => first.get(key) !== second.get(key));
  }

  with(changes: readonly (readonly [key: string, value: string | undefined])[]): PatchedMap {
    if (changes.length === 0) return this;
    const patched = new PatchedMap(this.base, new Map([...this.patch, ...changes]));
    return patched.patch.size > MAX_PATCH_KEYS ? new PatchedMap(patched.spelledOut) : patched;
  }

  get(key: string): string | undefined {
    return (this.patch.has(key) ? this.patch : this.base).get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  get size(): number {
    return this.spelledOut.size;
  }

  keys(): MapIterator<string> {
    return this.spelledOut.keys();
  }

  values(): MapIterator<string> {
    return this.spelledOut.values();
  }

  entries(): MapIterator<[string, string]> {
    return this.spelledOut.entries();
  }

  [Symbol.iterator](): MapIterator<[string, string]> {
    return this.entries();
  }

  forEach(...args: Parameters<Texts['forEach']>): void {
    this.spelledOut.forEach(...args);
  }

  private get spelledOut(): Texts {
    if (this.patch.size === 0) return this.base;
    if (this.whole !== undefined) return this.whole;
    const whole = new Map(this.base);
    for (const [key, value] of this.patch) {
      if (value === undefined) whole.delete(key);
      else whole.set(key, value);
    }
    return (this.whole = whole);
  }
}
