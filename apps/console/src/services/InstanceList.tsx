import DnsOutlined from '@mui/icons-material/DnsOutlined';
import TuneOutlined from '@mui/icons-material/TuneOutlined';
import { Button, Typography } from '@mui/material';
import type { Instance } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { reads } from '../api/queries';
import { Ago, Cluster, Muted, None, Tag } from '../ui/fields';
import { countOf, formatEndpoint, formatNumber } from '../ui/format';
import { links, useSegments } from '../ui/links';
import { Page } from '../ui/Page';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { StatusFilter, StatusTag } from './status';

const SHOWN_METADATA = 4;

function Metadata({ instance: { metadata, problem, path } }: { instance: Instance }): ReactElement {
  if (problem) return <Typography sx={{ color: 'error.main' }}>Unreadable: {problem}</Typography>;
  // Spring Cloud's mark on every healthy instance would only repeat the status.
  const pairs = Object.entries(metadata)
    .map(([name, value]) => `${name}=${value}`)
    .filter((pair) => pair !== 'instance_status=UP');
  if (pairs.length === 0) return <None />;
  return (
    <Cluster>
      {pairs.slice(0, SHOWN_METADATA).map((pair, index) => (
        <Tag key={index} title={pair}>
          {pair}
        </Tag>
      ))}
      {pairs.length > SHOWN_METADATA && <Link to={links.znode(path)}>{pairs.length - SHOWN_METADATA} more</Link>}
    </Cluster>
  );
}

const oneLine = { display: 'block', maxWidth: 150, overflow: 'hidden', textOverflow: 'ellipsis', whiteSpace: 'nowrap' };

const columns: Column<Instance>[] = [
  { label: 'Status', sort: 'status', width: 110, render: ({ status }) => <StatusTag status={status} /> },
  {
    label: 'Address',
    sort: 'address',
    render: ({ address, port }) => address && <code>{formatEndpoint(address, port)}</code>,
  },
  {
    label: 'Instance',
    sort: 'id',
    render: ({ id, path }) => (
      <Link to={links.znode(path)} title={id} style={oneLine}>
        {id}
      </Link>
    ),
  },
  { label: 'Metadata', render: (instance) => <Metadata instance={instance} /> },
  {
    label: 'Session',
    render: ({ sessionId }) =>
      sessionId ? (
        <Link to={links.session(sessionId)}>
          <code>{sessionId}</code>
        </Link>
      ) : (
        <Muted>Persistent</Muted>
      ),
  },
  { label: 'Registered', sort: 'registeredAt', render: ({ registeredAt }) => <Ago time={registeredAt} /> },
];

export function InstanceList(): ReactElement {
  const [name] = useSegments();
  const { data, error } = useQuery(reads.service(name));
  const service = error ? undefined : data;
  return (
    <Page
      title={name}
      trail={[{ label: 'Services', to: '/services' }]}
      subtitle={service ? `${formatNumber(service.up)} of ${countOf(service.total, 'instance')} up` : 'Instances'}
      actions={
        <Button component={Link} to={links.config(name)} variant="outlined" startIcon={<TuneOutlined />}>
          Open its config
        </Button>
      }
    >
      <ResourceList
        resource="instances"
        parent={name}
        noun="instances"
        columns={columns}
        sort={{ field: 'address', order: 'ASC' }}
        filters={<StatusFilter counts={service} />}
        empty={
          <EmptyState icon={<DnsOutlined />} title="No instance is running">
            An instance appears here the moment it registers.
          </EmptyState>
        }
      />
    </Page>
  );
}
