import Add from '@mui/icons-material/Add';
import SearchOff from '@mui/icons-material/SearchOff';
import TuneOutlined from '@mui/icons-material/TuneOutlined';
import { Box, Button, Card, Typography } from '@mui/material';
import { useDeferredValue, useMemo, useState, type ReactElement } from 'react';
import type { Published } from '../api/data-provider';
import { Tag } from '../ui/fields';
import { countOf } from '../ui/format';
import { FormDialog } from '../ui/FormDialog';
import { CardBar } from '../ui/Page';
import { SearchField } from '../ui/SearchField';
import { EmptyState } from '../ui/states';
import { changesOf, withEdit, withoutEdit } from './draft';
import { useDraft } from './draft-store';
import { KeyDialog } from './KeyDialog';
import { KeyTree } from './KeyTree';
import { ReviewDialog } from './ReviewDialog';

type OpenDialog = { kind: 'edit'; key: string } | { kind: 'add'; prefix: string } | { kind: 'review' | 'discard' };

/** Most edits and releases change values alone, and the tree of keys need not be built again for those. */
function useSameUntilChanged(keys: string[]): string[] {
  const [kept, keep] = useState(keys);
  if (keys.length !== kept.length || keys.some((key, index) => key !== kept[index])) keep(keys);
  return kept;
}

export function KeyEditor({ context, published }: { context: string; published: Published }): ReactElement {
  const [draft, updateDraft] = useDraft(context);
  const [dialog, setDialog] = useState<OpenDialog>();
  const [search, setSearch] = useState('');
  const [saved, setSaved] = useState<{ key: string }>();
  const close = (): void => setDialog(undefined);

  const { values } = published;
  const changes = useMemo(
    () => new Map(changesOf(draft, values).map((change) => [change.key, change])),
    [draft, values],
  );
  const needle = useDeferredValue(search.trim().toLowerCase());
  const matching = useMemo(() => {
    const all = [...values.keys(), ...[...changes.keys()].filter((key) => !values.has(key))];
    const matches = (key: string): boolean =>
      [key, values.get(key), changes.get(key)?.after].some((text) => text?.toLowerCase().includes(needle));
    return needle ? all.filter(matches) : all;
  }, [values, changes, needle]);
  const keys = useSameUntilChanged(matching);

  const add = (prefix = ''): void => setDialog({ kind: 'add', prefix });
  return (
    <Card>
      <CardBar>
        <SearchField label="Search keys and values" value={search} onChange={setSearch} />
        <Button variant="outlined" startIcon={<Add />} onClick={() => add()}>
          Add a key
        </Button>
        <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1, ml: 'auto' }}>
          <span role="status">
            {changes.size > 0 && <Tag tone="warning">{countOf(changes.size, 'unpublished edit')}</Tag>}
          </span>
          {changes.size > 0 && (
            <Button color="inherit" onClick={() => setDialog({ kind: 'discard' })}>
              Discard
            </Button>
          )}
          <Button variant="contained" disabled={changes.size === 0} onClick={() => setDialog({ kind: 'review' })}>
            Review and publish
          </Button>
        </Box>
      </CardBar>
      {keys.length > 0 && (
        <KeyTree
          keys={keys}
          search={needle}
          saved={saved}
          values={values}
          changes={changes}
          onEdit={(key) => setDialog({ kind: 'edit', key })}
          onAddBelow={(path) => add(`${path}.`)}
          onRemove={(key) =>
            updateDraft((edits) => withEdit(edits, key, { seen: values.get(key) ?? null, value: null }))
          }
          onUndo={(key) => updateDraft((edits) => withoutEdit(edits, key))}
        />
      )}
      {keys.length === 0 && needle && <EmptyState icon={<SearchOff />} title="No key or value matches" />}
      {keys.length === 0 && !needle && (
        <EmptyState
          icon={<TuneOutlined />}
          title="No keys yet"
          action={<Button onClick={() => add()}>Add the first key</Button>}
        >
          Dots nest keys, as in <code>db.pool.size</code>. Nothing reaches a service until you publish it.
        </EmptyState>
      )}
      {(dialog?.kind === 'edit' || dialog?.kind === 'add') && (
        <KeyDialog
          editedKey={dialog.kind === 'edit' ? dialog.key : undefined}
          prefix={dialog.kind === 'add' ? dialog.prefix : ''}
          context={context}
          values={values}
          onSaved={(key) => {
            close();
            setSaved({ key });
            if (dialog.kind === 'add') setSearch('');
          }}
          onClose={close}
        />
      )}
      {dialog?.kind === 'review' && <ReviewDialog context={context} published={published} onClose={close} />}
      {dialog?.kind === 'discard' && (
        <FormDialog
          title={`Discard ${countOf(changes.size, 'edit')}?`}
          maxWidth="xs"
          onSubmit={() => updateDraft(() => new Map()) && close()}
          onClose={close}
          action={
            <Button type="submit" variant="contained" color="error">
              Discard
            </Button>
          }
        >
          <Typography>What is published stays as it is. The edits cannot be brought back.</Typography>
        </FormDialog>
      )}
    </Card>
  );
}
