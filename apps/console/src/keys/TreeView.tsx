import SearchOff from '@mui/icons-material/SearchOff';
import TuneOutlined from '@mui/icons-material/TuneOutlined';
import type { DraftChange } from '@quorate/contract';
import { useMutation } from '@tanstack/react-query';
import { useDeferredValue, useMemo, useState, type ReactElement } from 'react';
import type { Published } from '../api/config-api';
import { EmptyState } from '../ui/states';
import { useToast } from '../ui/toast';
import { changeDraft } from './change-draft';
import type { Edits } from './draft';
import type { KeyActions } from './KeyRow';
import { KeyTree } from './KeyTree';

interface TreeViewProps {
  context: string;
  published: Published;
  edits: Edits;
  search: string;
  /** The key that was saved last. */
  saved?: { key: string };
  onOpen: (key: string) => void;
  /** Without it, the keys are only shown. */
  onAdd?: (prefix: string) => void;
}

/** Most edits and releases change values alone, and the tree of keys need not be built again for those. */
function useSameUntilChanged(keys: string[]): string[] {
  const [kept, keep] = useState(keys);
  if (keys.length !== kept.length || keys.some((key, index) => key !== kept[index])) keep(keys);
  return kept;
}

export function TreeView({ context, published, edits, search, saved, onOpen, onAdd }: TreeViewProps): ReactElement {
  const { values } = published;
  const needle = useDeferredValue(search.trim().toLowerCase());
  const matching = useMemo(() => {
    const all = [...values.keys(), ...[...edits.keys()].filter((key) => !values.has(key))];
    const matches = (key: string): boolean =>
      [key, values.get(key), edits.get(key)?.value].some((text) => text?.toLowerCase().includes(needle));
    return needle ? all.filter(matches) : all;
  }, [values, edits, needle]);
  const keys = useSameUntilChanged(matching);

  const toast = useToast();
  const { mutate } = useMutation({
    mutationFn: (change: Omit<DraftChange, 'baseRevision'>) =>
      changeDraft(context, { baseRevision: published.revision, ...change }),
    onError: ({ message }) => toast(`The draft was not changed. ${message}`, 'error'),
  });
  const actions: KeyActions | undefined = onAdd && {
    onAddBelow: (path) => onAdd(`${path}.`),
    onRemove: (key) => mutate(values.has(key) ? { edits: [{ key, value: null }] } : { discard: [key] }),
    onUndo: (key) => mutate({ discard: [key] }),
  };

  if (keys.length > 0) {
    return <KeyTree keys={keys} search={needle} {...{ saved, published, edits, actions }} onOpenKey={onOpen} />;
  }
  if (needle) return <EmptyState icon={<SearchOff />} title="No key or value matches" />;
  return (
    <EmptyState icon={<TuneOutlined />} title="No keys yet">
      Dots nest keys, as in <code>db.pool.size</code>. Nothing reaches a service until it is published.
    </EmptyState>
  );
}
