import DnsOutlined from '@mui/icons-material/DnsOutlined';
import { ToggleButton } from '@mui/material';
import type { Service } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { AddInstanceButton } from '../instances/PersistentDialogs';
import { Cluster, CodeBlock, Muted, None, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Page } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList, useListFilter } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { FlagTags, flavourNames } from './flags';
import { HealthBar, statuses, StatusFilter, statusLooks } from './status';

const name: Column<Service> = {
  label: 'Service',
  sort: 'name',
  render: (service) => <RowLink to={links.service(service.name)}>{service.name}</RowLink>,
};
const health: Column<Service> = {
  label: 'Health',
  sort: 'trouble',
  width: '16%',
  render: (service) => <HealthBar counts={service} />,
};
const up: Column<Service> = {
  label: 'Up',
  sort: 'up',
  align: 'right',
  width: '6%',
  render: (service) => (
    <>
      {formatNumber(service.up)} <Muted>of {formatNumber(service.total)}</Muted>
    </>
  ),
};
const attention: Column<Service> = { label: 'Attention', render: (service) => <Attention service={service} /> };

export const troubleColumns = [{ ...name, width: '22%' }, health, up, attention];

const columns: Column<Service>[] = [
  name,
  health,
  up,
  attention,
  { label: 'Flavour', render: ({ flavours }) => flavours.map((flavour) => flavourNames[flavour]).join(', ') || null },
  { label: 'Check', width: 70, render: ({ check }) => check?.toUpperCase() },
  {
    label: 'Consumers',
    sort: 'consumerCount',
    align: 'right',
    width: 110,
    render: ({ consumerCount }) => (consumerCount > 0 ? formatNumber(consumerCount) : null),
  },
];

function Attention({ service }: { service: Service }): ReactElement {
  const present = statuses.filter((status) => status !== 'up' && service[status] > 0);
  if (present.length + service.flags.length === 0) return <None />;
  return (
    <Cluster>
      <FlagTags flags={service.flags} />
      {present.map((status) => (
        <Tag key={status} tone={statusLooks[status].tone}>{`${formatNumber(service[status])} ${status}`}</Tag>
      ))}
    </Cluster>
  );
}

function TroubleFilter(): ReactElement {
  const [value, setValue] = useListFilter('troubled');
  return (
    <ToggleButton
      size="small"
      value="true"
      selected={value === 'true'}
      onChange={() => setValue(value ? '' : 'true')}
      sx={{ px: 1.5 }}
    >
      Needs attention
    </ToggleButton>
  );
}

/** A search for an address or a key=value finds no service, but is meant for its instances. */
function InstancesLink(): ReactElement | null {
  const [q] = useListFilter('q');
  return q ? <Link to={links.instances({ q })}>Search instances instead</Link> : null;
}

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
    <Page
      title="Services"
      subtitle="What is registered right now, and how healthy it is."
      actions={<AddInstanceButton />}
    >
      <ResourceList
        resource="services"
        noun="services"
        columns={columns}
        sort={{ field: 'name', order: 'ASC' }}
        filters={
          <>
            <StatusFilter />
            <TroubleFilter />
            <InstancesLink />
          </>
        }
        empty={<NoServices />}
      />
    </Page>
  );
}
