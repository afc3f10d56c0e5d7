import { type ConfigLayer, setsKey } from '../layout/layers';
import { type ConfigTree, nestLayers } from '../layout/nesting';
import { PatchedMap } from './patched-map';

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The words that Spring takes for booleans. */
const BOOLEANS = new Map([
  ...['true', 'yes', 'on', '1'].map((word) => [word, true] as const),
  ...['false', 'no', 'off', '0'].map((word) => [word, false] as const),
]);

export const SECRET_ADVICE = "Give it the app's credential in QUORATE_CREDENTIAL";

/** An app's config at one instant. It never changes, and printing it shows no value. */
export class ConfigSnapshot<Typed = unknown> {
  readonly #layers: readonly ConfigLayer[];
  readonly #typed: Typed;
  #values: Readonly<Record<string, string>> | undefined;
  #tree: ConfigTree | undefined;

  /** @internal */
  constructor(layers: readonly ConfigLayer[], typed: Typed) {
    this.#layers = layers;
    this.#typed = typed;
  }

  /** What the schema made of the values. Undefined without a schema. */
  get typed(): Typed {
    return this.#typed;
  }

  /** Every key with its effective value, but for those that are withheld. */
  get values(): Readonly<Record<string, string>> {
    if (this.#values !== undefined) return this.#values;
    const merged = Object.create(null) as Record<string, string>;
    for (const { values, secretKeys } of this.#layers.toReversed()) {
      for (const key of secretKeys) delete merged[key];
      for (const [key, value] of values) merged[key] = value;
    }
    return (this.#values = Object.freeze(merged));
  }

  /** The values as maps and lists, as a schema is given them. */
  get tree(): Readonly<ConfigTree> {
    return (this.#tree ??= nestLayers(this.#layers));
  }

  /** The secret keys whose values this process may not read. */
  get withheld(): string[] {
    const secretKeys = new Set(this.#layers.flatMap((layer) => [...layer.secretKeys]));
    return [...secretKeys].filter((key) => this.peek(key) === null).sort();
  }

  /** By context, the id of each canary that it includes. */
  get canaries(): Readonly<Record<string, string>> {
    return Object.fromEntries(this.#layers.flatMap(({ context, canary }) => (canary ? [[context, canary]] : [])));
  }

  /** The revision of each layer, by context; 0 for one that has had no release. */
  get revisions(): Readonly<Record<string, number>> {
    return Object.fromEntries(this.#layers.map(({ context, revision }) => [context, revision]));
  }

  /** The context that a key's value comes from. */
  sourceOf(key: string): string | undefined {
    return this.layerOf(key)?.context;
  }

  isSecret(key: string): boolean {
    return this.layerOf(key)?.secretKeys.has(key) ?? false;
  }

  /** The fallback is for a missing key. A secret that is withheld throws. */
  get(key: string): string | undefined;
  get(key: string, fallback: string): string;
  get(key: string, fallback?: string): string | undefined {
    const value = this.peek(key);
    if (value !== null) return value ?? fallback;
    const subject = `The config key "${key}" in ${this.sourceOf(key)}`;
    throw new Error(`${subject} is a secret that this process may not read. ${SECRET_ADVICE}`);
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

  /** @internal The keys whose effective values differ, sorted. Both snapshots are of the same contexts. */
  keysChangedSince(previous: ConfigSnapshot): string[] {
    const candidates = new Set<string>();
    this.#layers.forEach((layer, index) => {
      const before = previous.#layers[index];
      if (layer === before) return;
      for (const key of PatchedMap.mayDiffer(before.values, layer.values)) candidates.add(key);
      for (const key of [...layer.secretKeys, ...before.secretKeys]) candidates.add(key);
    });
    return [...candidates].filter((key) => this.peek(key) !== previous.peek(key)).sort();
  }

  /** Null for a secret that is withheld. */
  private peek(key: string): string | null | undefined {
    const layer = this.layerOf(key);
    return layer && (layer.values.get(key) ?? null);
  }

  private layerOf(key: string): ConfigLayer | undefined {
    return this.#layers.find((layer) => setsKey(layer, key));
  }

  /** The value stays out of the message, which may end up in a log. */
  private mistyped(key: string, expected: string): TypeError {
    return new TypeError(`The value of the config key "${key}" in ${this.sourceOf(key)} is not ${expected}`);
  }
}
