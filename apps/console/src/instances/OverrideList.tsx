import BuildOutlined from '@mui/icons-material/BuildOutlined';
import type { Override } from '@quorate/contract';
import type { ReactElement } from 'react';
import { useMayChangeService } from '../access/identity';
import { RowAction } from '../ui/dialogs';
import { Ago, Cluster, Detail, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import type { Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { InstanceLink } from './cells';
import { LiftDialog } from './OverrideDialogs';

const columns: Column<Override>[] = [
  {
    label: 'Instance',
    sort: 'id',
    render: ({ service, id, registered }) => (
      <>
        <InstanceLink service={service} id={id} name={id} />
        {!registered && <Detail>Not registered now</Detail>}
      </>
    ),
  },
  {
    label: 'Override',
    render: ({ drained, weight }) => (
      <Cluster>
        {drained && <Tag tone="info">Drained</Tag>}
        {weight !== null && <Tag tone="info">Weight {formatNumber(weight)}</Tag>}
      </Cluster>
    ),
  },
  { label: 'Reason', render: ({ reason }) => reason },
  { label: 'Who', sort: 'author', render: ({ author }) => author },
  { label: 'When', sort: 'time', render: ({ time }) => <Ago time={time} /> },
];

const withActions: Column<Override>[] = [
  ...columns,
  {
    label: 'Actions',
    align: 'right',
    render: (override) => (
      <RowAction
        label="Lift"
        of={`the override of ${override.id}`}
        dialog={(onClose) => <LiftDialog override={override} onClose={onClose} />}
      />
    ),
  },
];

export function OverrideList({ service }: { service: string }): ReactElement {
  return (
    <ResourceList
      resource="overrides"
      parent={service}
      noun="overrides"
      columns={useMayChangeService(service) ? withActions : columns}
      sort={{ field: 'time', order: 'DESC' }}
      empty={
        <EmptyState icon={<BuildOutlined />} title="Nothing is drained or weighted">
          A drain or a weight belongs to an instance&apos;s id, and outlasts its registration. Each is listed here until
          it is lifted.
        </EmptyState>
      }
    />
  );
}
