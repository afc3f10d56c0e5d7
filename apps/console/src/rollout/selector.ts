import type { CanarySelector } from '@quorate/contract';

/** A canary's instances, as they stand in the form. */
export interface TypedSelector {
  percent: string;
  ids: string[];
  /** Each as key=value. */
  metadata: string[];
}

export const FIRST_SELECTOR: TypedSelector = { percent: '', ids: [], metadata: [] };

export const pairsOf = (metadata: Record<string, string> = {}): string[] =>
  Object.entries(metadata).map(([key, value]) => `${key}=${value}`);

export function typedOf({ percent, ids = [], metadata }: CanarySelector): TypedSelector {
  return { percent: percent ? `${percent}` : '', ids, metadata: pairsOf(metadata) };
}

const SEPARATORS = { ids: /[\s,;]+/, metadata: /[\s,;]+(?=[^\s,;=]+=)/ };

/** Takes apart a list that was typed or pasted in one go. What an instance really has is never split. */
export function itemsOf(field: keyof typeof SEPARATORS, texts: string[], known: string[]): string[] {
  const items = texts.flatMap((text) => (known.includes(text) ? text : text.trim().split(SEPARATORS[field])));
  return [...new Set(items.filter(Boolean))];
}

/** Throws if it is unclear which instances are meant. */
export function selectorOf({ percent, ids, metadata }: TypedSelector): CanarySelector {
  const pairs = new Map<string, string>();
  for (const pair of metadata) {
    const [key, value] =
      /^([^=]+)=(.*)$/s
        .exec(pair)
        ?.slice(1)
        .map((part) => part.trim()) ?? [];
    if (!key) throw new Error(`Write the metadata “${pair}” as key=value.`);
    if (pairs.has(key))
      throw new Error(`An instance must have all of the metadata, and none has two values of ${key}.`);
    pairs.set(key, value);
  }
  return {
    ...(percent !== '' && { percent: Number(percent) }),
    ...(ids.length > 0 && { ids }),
    ...(pairs.size > 0 && { metadata: Object.fromEntries(pairs) }),
  };
}

export function describeSelector({ percent, ids = [], metadata }: CanarySelector): string {
  const pairs = pairsOf(metadata);
  return [
    ...(percent ? [`About ${percent}% of the instances`] : []),
    ...(pairs.length > 0 ? [`Those with ${pairs.join(' and ')}`] : []),
    ...ids,
  ].join('; ');
}
