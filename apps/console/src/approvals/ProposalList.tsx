import FactCheckOutlined from '@mui/icons-material/FactCheckOutlined';
import type { ProposalSummary } from '@quorate/contract';
import type { ReactElement } from 'react';
import { useGetList } from 'react-admin';
import { Ago, Cluster, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Page } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';

const columns: Column<ProposalSummary>[] = [
  {
    label: 'Contexts',
    render: ({ id, contexts, canary, stale }) => (
      <Cluster>
        <RowLink to={links.proposal(id)}>{contexts.join(' · ')}</RowLink>
        {canary && <Tag tone="warning">Canary</Tag>}
        {stale && <Tag tone="error">Out of date</Tag>}
      </Cluster>
    ),
  },
  { label: 'Comment', render: ({ comment }) => comment },
  { label: 'Changes', align: 'right', render: ({ changeCount }) => formatNumber(changeCount) },
  { label: 'Who', sort: 'author', render: ({ author }) => author },
  { label: 'When', sort: 'time', width: 160, render: ({ time }) => <Ago time={time} /> },
];

export function ProposalList(): ReactElement {
  return (
    <Page title="Approvals" subtitle="Changes to protected contexts, each waiting for a second person.">
      <ResourceList
        resource="proposals"
        noun="proposals"
        columns={columns}
        sort={{ field: 'time', order: 'DESC' }}
        empty={
          <EmptyState icon={<FactCheckOutlined />} title="Nothing waits for approval">
            An admin protects a context from its page, under More. From then on, each change to it comes here first.
          </EmptyState>
        }
      />
    </Page>
  );
}

/** How many wait, for the navigation. */
export function ProposalCount(): ReactElement | null {
  const { total } = useGetList('proposals', {
    pagination: { page: 1, perPage: 1 },
    sort: { field: 'time', order: 'DESC' },
  });
  return total ? <b>{formatNumber(total)}</b> : null;
}
