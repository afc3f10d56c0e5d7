import type { KeyChange } from '@quorate/contract';
import { compareKeys } from './key-tree';

export type Values = ReadonlyMap<string, string>;

/** Throughout, null stands for a key that does not exist. */
export interface Edit {
  /** The published value that the user saw when they made the edit. */
  seen: string | null;
  value: string | null;
}

/** A user's unpublished edits, by key. It holds no revision, so it outlives other people's releases. */
export type Draft = ReadonlyMap<string, Edit>;

export interface DraftChange extends KeyChange {
  /** Someone else changed this key after the user saw it, so publishing would overwrite their value. */
  conflicts: boolean;
}

export function withoutEdit(draft: Draft, key: string): Draft {
  const next = new Map(draft);
  next.delete(key);
  return next;
}

export function withEdit(draft: Draft, key: string, edit: Edit): Draft {
  return edit.value === edit.seen ? withoutEdit(draft, key) : new Map(draft).set(key, edit);
}

/** What publishing the draft over these values would change. */
export function changesOf(draft: Draft, published: Values): DraftChange[] {
  return [...draft]
    .map(([key, { seen, value }]) => {
      const before = published.get(key) ?? null;
      return { key, before, after: value, conflicts: before !== seen };
    })
    .filter(({ before, after }) => before !== after)
    .sort((a, b) => compareKeys(a.key, b.key));
}

export function releaseOf(changes: KeyChange[]): { set: Record<string, string>; remove: string[] } {
  return {
    set: Object.fromEntries(changes.flatMap(({ key, after }) => (after === null ? [] : [[key, after]]))),
    remove: changes.filter(({ after }) => after === null).map(({ key }) => key),
  };
}

export type ChangeKind = 'added' | 'changed' | 'removed';

export function kindOf({ before, after }: KeyChange): ChangeKind {
  if (before === null) return 'added';
  return after === null ? 'removed' : 'changed';
}

/** A text area reports every line break as LF. This gives a value that had CRLF its own line breaks back. */
export function withLineBreaksOf(original: string, typed: string): string {
  if (typed === original.replace(/\r\n?/g, '\n')) return original;
  return original.includes('\r\n') ? typed.replace(/\r?\n/g, '\r\n') : typed;
}

/** Drops the edits whose value has been published. `valueOf` gives undefined for a key of which it knows nothing. */
export function withoutDone(draft: Draft, valueOf: (key: string) => string | null | undefined): Draft {
  return new Map([...draft].filter(([key, { value }]) => value !== valueOf(key)));
}
