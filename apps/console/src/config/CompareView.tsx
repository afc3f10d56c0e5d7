import CompareArrows from '@mui/icons-material/CompareArrows';
import { Autocomplete, Button, Card, TextField } from '@mui/material';
import type { Comparison, ConfigContext, KeyChange } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { Link, useSearchParams } from 'react-router-dom';
import { useMay } from '../access/identity';
import { reads } from '../api/queries';
import { planChange } from '../publishing/plans';
import { ReviewDialog } from '../publishing/ReviewDialog';
import { LongTable } from '../ui/batches';
import { Check } from '../ui/Check';
import { DialogButton, type DialogOf } from '../ui/dialogs';
import { Muted } from '../ui/fields';
import { countOf } from '../ui/format';
import { links } from '../ui/links';
import { CardBar } from '../ui/Page';
import type { Column } from '../ui/RecordTable';
import { EmptyState, Loaded } from '../ui/states';
import { scopeOf } from './context';
import { ValuePreview } from './ValuePreview';

const valueOf = (text: string | null): ReactElement =>
  text === null ? <Muted>No such key</Muted> : <ValuePreview text={text} />;

function Differences({
  context,
  other,
  comparison,
}: {
  context: string;
  other: string;
  comparison: Comparison;
}): ReactElement {
  const { differences, sameCount, revision } = comparison;
  const mayPromote = useMay()('config:publish', scopeOf(other));
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const allKeys = differences.map(({ key }) => key);
  const keys = allKeys.filter((key) => ticked.has(key));
  if (differences.length === 0) {
    return <EmptyState icon={<CompareArrows />} title={`They are the same, in ${countOf(sameCount, 'key')}`} />;
  }

  const tick = (key: string, isOn: boolean): void =>
    setTicked(new Set(isOn ? [...keys, key] : keys.filter((one) => one !== key)));
  const columns: Column<KeyChange & { id: string }>[] = [
    {
      label: 'Key',
      render: ({ key }) =>
        mayPromote ? (
          <Check label={<code>{key}</code>} checked={ticked.has(key)} onChange={(isOn) => tick(key, isOn)} />
        ) : (
          <code>{key}</code>
        ),
    },
    { label: `In ${context}`, width: '35%', render: ({ before }) => valueOf(before) },
    { label: `In ${other}`, width: '35%', render: ({ after }) => valueOf(after) },
  ];
  const promotion: DialogOf = (onClose) => (
    <ReviewDialog
      title={`Promote to ${other}`}
      plan={() => planChange(other, { copy: { from: context, revision, keys } })}
      firstComment={`Promote from ${context}`}
      onClose={onClose}
    />
  );
  return (
    <>
      <CardBar>
        {mayPromote && (
          <Check
            label="All"
            checked={keys.length === allKeys.length}
            onChange={(isOn) => setTicked(new Set(isOn ? allKeys : []))}
          />
        )}
        <Muted style={{ flex: '1 1 auto' }}>
          {countOf(differences.length, 'key differs', 'keys differ')}, and {countOf(sameCount, 'is', 'are')} the same
        </Muted>
        {mayPromote && (
          <DialogButton variant="contained" disabled={keys.length === 0} dialog={promotion}>
            Promote {keys.length > 0 && countOf(keys.length, 'key')} to {other}
          </DialogButton>
        )}
      </CardBar>
      <LongTable
        label="Differences"
        noun="key"
        rows={differences.map((one) => ({ ...one, id: one.key }))}
        columns={columns}
      />
    </>
  );
}

export function CompareView({ context }: { context: string }): ReactElement {
  const [search, setSearch] = useSearchParams();
  const other = search.get('with') ?? '';
  const contexts = useGetList<ConfigContext>('config', {
    pagination: { page: 1, perPage: 10_000 },
    sort: { field: 'context', order: 'ASC' },
  });
  const { app } = scopeOf(context);
  const names = (contexts.data ?? [])
    .toSorted((a, b) => Number(b.app === app) - Number(a.app === app))
    .map((one) => one.context)
    .filter((name) => name !== context);
  const query = useQuery({ ...reads.comparison(context, other), enabled: other !== '' });
  return (
    <Card>
      <CardBar>
        <Autocomplete
          // A context that does not exist yet can be promoted to.
          freeSolo
          openOnFocus
          forcePopupIcon
          size="small"
          options={names}
          value={other}
          onChange={(_, name) => setSearch(name?.trim() ? { with: name.trim() } : {})}
          renderInput={(input) => <TextField {...input} label="Compare with" />}
          sx={{ flex: '0 1 340px' }}
        />
        {other && (
          <Button component={Link} to={links.comparison(other, context)} startIcon={<CompareArrows />}>
            Swap sides
          </Button>
        )}
      </CardBar>
      {other ? (
        <Loaded query={query}>
          {(comparison) => <Differences key={other} context={context} other={other} comparison={comparison} />}
        </Loaded>
      ) : (
        <EmptyState icon={<CompareArrows />} title="Choose another context">
          You will see where the two differ, and can promote keys from this one to the other.
        </EmptyState>
      )}
    </Card>
  );
}
