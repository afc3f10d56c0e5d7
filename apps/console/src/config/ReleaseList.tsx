import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import type { ReleaseSummary } from '@quorate/contract';
import type { ReactElement } from 'react';
import { useMay } from '../access/identity';
import { Actor } from '../audit/Actor';
import { RowAction } from '../ui/dialogs';
import { Ago } from '../ui/fields';
import { links } from '../ui/links';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { scopeOf } from './context';
import { restoration } from './restoring';

const columns: Column<ReleaseSummary>[] = [
  { label: 'Revision', sort: 'revision', width: 110, render: ({ revision }) => revision },
  {
    label: 'Change',
    render: ({ context, revision, summary }) => <RowLink to={links.release(context, revision)}>{summary}</RowLink>,
  },
  { label: 'Comment', render: ({ comment }) => comment },
  { label: 'Who', render: ({ author }) => <Actor name={author} /> },
  { label: 'When', width: 160, render: ({ time }) => <Ago time={time} /> },
];

const withActions: Column<ReleaseSummary>[] = [
  ...columns,
  {
    label: 'Actions',
    align: 'right',
    width: 100,
    render: ({ context, revision }) => (
      <RowAction label="Restore" of={`revision ${revision}`} dialog={restoration(context, revision)} />
    ),
  },
];

export function ReleaseList({ context }: { context: string }): ReactElement {
  return (
    <ResourceList
      resource="releases"
      parent={context}
      noun="releases"
      columns={useMay()('config:publish', scopeOf(context)) ? withActions : columns}
      sort={{ field: 'revision', order: 'DESC' }}
      empty={<EmptyState icon={<HistoryOutlined />} title="Nothing has been published yet" />}
    />
  );
}
