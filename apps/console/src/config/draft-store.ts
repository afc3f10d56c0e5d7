import { useCallback, useMemo, useSyncExternalStore } from 'react';
import { useGetIdentity, useNotify } from 'react-admin';
import type { Draft, Edit } from './draft';

// Drafts are in the browser's storage, by user and context, so they outlast a reload, a closed tab and a lost login.
const prefixOf = (user: string): string => `quorate.draft/${encodeURIComponent(user)}/`;

function subscribe(notify: () => void): () => void {
  addEventListener('storage', notify);
  return () => removeEventListener('storage', notify);
}

const parse = (stored: string | null): Draft => new Map(JSON.parse(stored ?? '[]') as [string, Edit][]);

function save(name: string, draft: Draft): void {
  if (draft.size === 0) localStorage.removeItem(name);
  else localStorage.setItem(name, JSON.stringify([...draft]));
  // The browser tells only the other tabs.
  dispatchEvent(new Event('storage'));
}

function usePrefix(): string {
  return prefixOf(String(useGetIdentity().identity?.id ?? ''));
}

/** Answers false, and tells the user, if the browser has no room for the result. */
export type UpdateDraft = (update: (draft: Draft) => Draft) => boolean;

export function useDraft(context: string): [Draft, UpdateDraft] {
  const name = usePrefix() + context;
  const notify = useNotify();
  const stored = useSyncExternalStore(subscribe, () => localStorage.getItem(name));
  const updateDraft = useCallback<UpdateDraft>(
    (update) => {
      const next = update(parse(localStorage.getItem(name)));
      try {
        save(name, next);
        return true;
      } catch {
        notify('The browser has no room for this edit. Publish or discard your other edits first.', { type: 'error' });
        return false;
      }
    },
    [name, notify],
  );
  return [useMemo(() => parse(stored), [stored]), updateDraft];
}

/** The contexts in which the user has unpublished edits. */
export function useDraftContexts(): string[] {
  const prefix = usePrefix();
  const listed = useSyncExternalStore(subscribe, () =>
    JSON.stringify(Object.keys(localStorage).filter((name) => name.startsWith(prefix))),
  );
  return (JSON.parse(listed) as string[]).map((name) => name.slice(prefix.length)).sort();
}
