import HistoryOutlined from '@mui/icons-material/HistoryOutlined';
import type { AuditRow } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Ago, Muted } from '../ui/fields';
import { links } from '../ui/links';
import { Page } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { ActionTag, Target } from './actions';
import { Actor } from './Actor';
import { AuditFilters } from './AuditFilters';

export const auditColumns = {
  when: { label: 'When', sort: 'time', width: 140, render: ({ time }) => <Ago time={time} /> },
  who: { label: 'Who', sort: 'actor', render: ({ actor, token }) => <Actor name={actor} token={token} /> },
  action: { label: 'Action', sort: 'action', render: ({ action }) => <ActionTag action={action} /> },
  target: { label: 'Target', sort: 'target', render: (row) => <Target row={row} /> },
  what: {
    label: 'What',
    render: ({ id, summary, comment }) => (
      <>
        <RowLink to={links.auditRow(id)}>{summary}</RowLink>
        {comment && <Muted style={{ display: 'block' }}>{comment}</Muted>}
      </>
    ),
  },
} satisfies Record<string, Column<AuditRow>>;

const columns: Column<AuditRow>[] = Object.values(auditColumns);

export function AuditList(): ReactElement {
  return (
    <Page title="Audit" subtitle="Who changed what, and when. A change and its record are written as one.">
      <ResourceList
        resource="audit"
        noun="records"
        columns={columns}
        sort={{ field: 'time', order: 'DESC' }}
        filters={<AuditFilters />}
        empty={
          <EmptyState icon={<HistoryOutlined />} title="Nothing has happened yet">
            Every release, drain and sign-in is recorded here.
          </EmptyState>
        }
      />
    </Page>
  );
}
