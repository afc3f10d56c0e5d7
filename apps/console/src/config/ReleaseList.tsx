import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import type { ReleaseSummary } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Actor } from '../audit/Actor';
import { Ago } from '../ui/fields';
import { links } from '../ui/links';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';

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

export function ReleaseList({ context }: { context: string }): ReactElement {
  return (
    <ResourceList
      resource="releases"
      parent={context}
      noun="releases"
      columns={columns}
      sort={{ field: 'revision', order: 'DESC' }}
      empty={<EmptyState icon={<HistoryOutlined />} title="Nothing has been published yet" />}
    />
  );
}
