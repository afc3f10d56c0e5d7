import CableOutlined from '@mui/icons-material/CableOutlined';
import type { Session } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { Ago, Cluster, None, Tag } from '../ui/fields';
import { formatDuration, formatNumber } from '../ui/format';
import { links } from '../ui/links';
import { Page } from '../ui/Page';
import { RowLink, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';

function Owner({ session: { own, instances, identities } }: { session: Session }): ReactElement {
  if (own) return <Tag tone="primary">This API</Tag>;
  const services = [...new Set(instances.map(({ service }) => service))];
  // Every client has its address as an identity, and that has a column of its own.
  const logins = identities?.filter((identity) => !identity.startsWith('ip:')) ?? [];
  if (services.length + logins.length === 0) return <None />;
  return (
    <Cluster>
      {services.map((service) => (
        <Link key={service} to={links.service(service)}>
          {service}
        </Link>
      ))}
      {logins.map((identity) => (
        <Tag key={identity}>{identity}</Tag>
      ))}
    </Cluster>
  );
}

function figure(
  label: string,
  field: 'ephemeralCount' | 'watchCount' | 'timeoutMs' | 'idleMs',
  format: (value: number) => string,
): Column<Session> {
  return {
    label,
    sort: field,
    align: 'right',
    render: ({ [field]: value }) => (value === null ? null : format(value)),
  };
}

const columns: Column<Session>[] = [
  {
    label: 'Session',
    sort: 'id',
    render: ({ id }) => (
      <RowLink to={links.session(id)}>
        <code>{id}</code>
      </RowLink>
    ),
  },
  { label: 'Client', sort: 'clientAddress', render: ({ clientAddress }) => <code>{clientAddress}</code> },
  { label: 'Used by', render: (session) => <Owner session={session} /> },
  { label: 'Member', sort: 'memberId', render: ({ memberId }) => memberId },
  figure('Ephemerals', 'ephemeralCount', formatNumber),
  figure('Watches', 'watchCount', formatNumber),
  figure('Timeout', 'timeoutMs', formatDuration),
  figure('Idle', 'idleMs', formatDuration),
  { label: 'Connected', sort: 'connectedAt', render: ({ connectedAt }) => connectedAt && <Ago time={connectedAt} /> },
];

export function SessionList(): ReactElement {
  return (
    <Page
      title="Sessions"
      subtitle="The ensemble's clients. When a session ends, so do the instances that it registered."
    >
      <ResourceList
        resource="sessions"
        noun="sessions"
        columns={columns}
        sort={{ field: 'id', order: 'ASC' }}
        polled
        empty={<EmptyState icon={<CableOutlined />} title="No client is connected" />}
      />
    </Page>
  );
}
