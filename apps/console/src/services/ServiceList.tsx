import DnsOutlined from '@mui/icons-material/DnsOutlined';
import type { Service } from '@quorate/contract';
import type { ReactElement } from 'react';
import { CodeBlock, Muted, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Page } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { HealthBar, statuses, StatusFilter, statusLooks } from './status';

export const serviceColumns: Column<Service>[] = [
  { label: 'Service', sort: 'name', render: ({ name }) => <RowLink to={links.service(name)}>{name}</RowLink> },
  { label: 'Health', width: '24%', render: (service) => <HealthBar counts={service} /> },
  { label: 'Instances', sort: 'total', align: 'right', width: 100, render: ({ total }) => formatNumber(total) },
];

const columns = serviceColumns.concat(
  statuses.map((status) => ({
    label: statusLooks[status].label,
    sort: status,
    align: 'right',
    width: 100,
    render: ({ [status]: count }) =>
      count === 0 ? <Muted>0</Muted> : <Tag tone={statusLooks[status].tone}>{formatNumber(count)}</Tag>,
  })),
);

export function NoServices(): ReactElement {
  return (
    <EmptyState
      icon={<DnsOutlined />}
      title="No service has registered yet"
      action={<CodeBlock>npm run example</CodeBlock>}
    >
      A service appears here the moment it registers, through the SDK, the Nest module or any ZooKeeper client. To try
      it, start the example from Quorate&apos;s source folder:
    </EmptyState>
  );
}

export function ServiceList(): ReactElement {
  return (
    <Page title="Services" subtitle="What is registered right now, and how healthy it is.">
      <ResourceList
        resource="services"
        noun="services"
        columns={columns}
        sort={{ field: 'name', order: 'ASC' }}
        filters={<StatusFilter />}
        empty={<NoServices />}
      />
    </Page>
  );
}
