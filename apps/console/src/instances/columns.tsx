import type { Instance, InstanceMatch } from '@quorate/contract';
import { Link } from 'react-router-dom';
import { flavourNames } from '../services/flags';
import { Ago, Detail, OneLine } from '../ui/fields';
import { links } from '../ui/links';
import type { Column } from '../ui/RecordTable';
import { RowActions } from './actions';
import { InstanceLink, MetadataCell, nameOf, SessionLink, StatusCell, WeightCell } from './cells';

export const instanceColumns = {
  instance: {
    label: 'Instance',
    sort: 'address',
    render: (instance) => <InstanceLink service={instance.service} id={instance.id} name={nameOf(instance)} />,
  },
  status: { label: 'Status', sort: 'status', render: (instance) => <StatusCell instance={instance} /> },
  metadata: { label: 'Metadata', render: (instance) => <MetadataCell instance={instance} /> },
  weight: {
    label: 'Weight',
    sort: 'weight',
    align: 'right',
    width: 70,
    render: (instance) => <WeightCell instance={instance} />,
  },
  session: {
    label: 'Session, flavour',
    width: 130,
    render: ({ sessionId, flavour }) => (
      <>
        <SessionLink id={sessionId} />
        {flavour && <Detail>{flavourNames[flavour]}</Detail>}
      </>
    ),
  },
  registered: {
    label: 'Registered',
    sort: 'registeredAt',
    width: 110,
    render: ({ registeredAt }) => <Ago time={registeredAt} />,
  },
  actions: { label: 'Actions', align: 'right', width: 130, render: (instance) => <RowActions instance={instance} /> },
} satisfies Record<string, Column<Instance>>;

export const instanceOf = (match: InstanceMatch): Instance => ({ ...match, id: match.instanceId });

/** The same column in a list that spans services, which the API sorts by fewer fields. */
export function ofMatches(column: Column<Instance>): Column<InstanceMatch> {
  return {
    ...column,
    sort: column.sort === 'status' ? 'status' : undefined,
    render: (match) => column.render(instanceOf(match)),
  };
}

export const serviceColumn = {
  label: 'Service',
  sort: 'service',
  render: ({ service }) => (
    <OneLine title={service}>
      <Link to={links.service(service)}>{service}</Link>
    </OneLine>
  ),
} satisfies Column<{ service: string }>;
