import type { ConfigLayer } from './layer-tracker';

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The words that Spring takes for booleans. */
const BOOLEANS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

/** An app's config at one instant. It never changes. */
export class ConfigSnapshot {
  private merged: Readonly<Record<string, string>> | undefined;

  /** @internal */
  constructor(private readonly layers: readonly ConfigLayer[]) {}

  /** Every key with its effective value. */
  get values(): Readonly<Record<string, string>> {
    if (this.merged !== undefined) return this.merged;
    const merged = Object.create(null) as Record<string, string>;
    for (const { values } of this.layers.toReversed()) for (const [key, value] of values) merged[key] = value;
    return (this.merged = Object.freeze(merged));
  }

  /** The revision of each layer, by context; 0 for one that has had no release. */
  get revisions(): Readonly<Record<string, number>> {
    return Object.fromEntries(this.layers.map(({ context, revision }) => [context, revision]));
  }

  /** The context that a key's value comes from. */
  sourceOf(key: string): string | undefined {
    return this.layerOf(key)?.context;
  }

  get(key: string): string | undefined;
  get(key: string, fallback: string): string;
  get(key: string, fallback?: string): string | undefined {
    return this.layerOf(key)?.values.get(key) ?? fallback;
  }

  /** The fallback is for a missing key. A value that is not a decimal number throws. */
  getNumber(key: string): number | undefined;
  getNumber(key: string, fallback: number): number;
  getNumber(key: string, fallback?: number): number | undefined {
    const text = this.get(key)?.trim();
    if (text === undefined) return fallback;
    const value = Number(text);
    if (!DECIMAL.test(text)) throw this.mistyped(key, 'a decimal number');
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) throw this.mistyped(key, 'small enough to be an exact number');
    return value;
  }

  /** The fallback is for a missing key. Takes true, yes, on and 1 and their opposites, in any case; all else throws. */
  getBoolean(key: string): boolean | undefined;
  getBoolean(key: string, fallback: boolean): boolean;
  getBoolean(key: string, fallback?: boolean): boolean | undefined {
    const text = this.get(key);
    if (text === undefined) return fallback;
    const value = BOOLEANS.get(text.trim().toLowerCase());
    if (value === undefined) throw this.mistyped(key, 'true or false');
    return value;
  }

  private layerOf(key: string): ConfigLayer | undefined {
    return this.layers.find(({ values }) => values.has(key));
  }

  /** The value stays out of the message, which may end up in a log. */
  private mistyped(key: string, expected: string): TypeError {
    return new TypeError(`The value of the config key "${key}" in ${this.sourceOf(key)} is not ${expected}`);
  }
}
