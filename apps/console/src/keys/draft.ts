import { SECRET_MASK, type DraftChange, type DraftEdit } from '@quorate/contract';

export type Values = ReadonlyMap<string, string>;

/** A draft's edits, by key. */
export type Edits = ReadonlyMap<string, DraftEdit>;

/** The values as they would be published. */
export function withEdits(published: Values, edits: Edits): Values {
  const values = new Map(published);
  for (const { key, value } of edits.values()) {
    if (value === null) values.delete(key);
    else values.set(key, value);
  }
  return values;
}

/**
 * What the draft needs so that these keys are as typed. A key that is back at the value that its author saw published
 * leaves the draft: kept as an edit, it would undo a release that came meanwhile.
 */
export function changeFor(keys: Iterable<string>, typed: Values, seen: Values): Omit<DraftChange, 'baseRevision'> {
  const all = [...keys];
  const isAsSeen = (key: string): boolean => typed.get(key) === seen.get(key);
  return {
    edits: all.filter((key) => !isAsSeen(key)).map((key) => ({ key, value: typed.get(key) ?? null })),
    discard: all.filter(isAsSeen),
  };
}

/** A key whose mask was typed into, which would make the rest of the mask a part of the secret. */
export function findDamagedMask(shown: Values, typed: Values): string | undefined {
  const isDamaged = (value = ''): boolean => value !== SECRET_MASK && value.includes(SECRET_MASK[0]);
  return [...shown].find(([key, value]) => value === SECRET_MASK && isDamaged(typed.get(key)))?.[0];
}

/** A text area reports every line break as LF. This gives a value that had CRLF its own line breaks back. */
export function withLineBreaksOf(original: string, typed: string): string {
  if (typed === original.replace(/\r\n?/g, '\n')) return original;
  return original.includes('\r\n') ? typed.replace(/\r?\n/g, '\r\n') : typed;
}
