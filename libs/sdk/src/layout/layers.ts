/** One context's own keys at one instant. It never changes. */
export interface ConfigLayer {
  readonly context: string;
  readonly revision: number;
  /** Plain and secret alike. */
  readonly values: ReadonlyMap<string, string>;
  /** One that is not among the values is withheld from this reader. It hides lower layers all the same. */
  readonly secretKeys: ReadonlySet<string>;
  /** The id of the canary whose edits it includes. */
  readonly canary?: string;
}

export interface LayerValue {
  readonly context: string;
  /** Null for a secret that is withheld. */
  readonly value: string | null;
  readonly secret: boolean;
}

export interface EffectiveValue extends LayerValue {
  /** What lower layers hold for the key, highest first. */
  readonly hides: LayerValue[];
}

export function setsKey({ values, secretKeys }: ConfigLayer, key: string): boolean {
  return values.has(key) || secretKeys.has(key);
}

export function keysOf({ values, secretKeys }: ConfigLayer): Set<string> {
  return new Set([...values.keys(), ...secretKeys]);
}

/** Every key with the layer that it comes from. The layers are given highest first, as by `layersOf`. */
export function mergeLayers(layers: readonly ConfigLayer[]): Map<string, EffectiveValue> {
  const merged = new Map<string, EffectiveValue>();
  for (const layer of layers) {
    for (const key of keysOf(layer)) {
      const own = { context: layer.context, value: layer.values.get(key) ?? null, secret: layer.secretKeys.has(key) };
      const higher = merged.get(key);
      if (higher === undefined) merged.set(key, { ...own, hides: [] });
      else higher.hides.push(own);
    }
  }
  return merged;
}
