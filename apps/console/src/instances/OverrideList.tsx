import BuildOutlined from '@mui/icons-material/BuildOutlined';
import type { Override } from '@quorate/contract';
import { useMemo, useState, type ReactElement } from 'react';
import { Ago, Cluster, Detail, Tag } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { RowButton, type Column } from '../ui/RecordTable';
import { ResourceList } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';
import { InstanceLink } from './cells';
import { LiftDialog } from './OverrideDialogs';

const columnsFor = (lift: (override: Override) => void): Column<Override>[] => [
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
  {
    label: 'Actions',
    align: 'right',
    render: (override) => (
      <RowButton aria-label={`Lift the override of ${override.id}`} onClick={() => lift(override)}>
        Lift
      </RowButton>
    ),
  },
];

export function OverrideList({ service }: { service: string }): ReactElement {
  const [lifting, setLifting] = useState<Override>();
  const columns = useMemo(() => columnsFor(setLifting), []);
  return (
    <>
      <ResourceList
        resource="overrides"
        parent={service}
        noun="overrides"
        columns={columns}
        sort={{ field: 'time', order: 'DESC' }}
        empty={
          <EmptyState icon={<BuildOutlined />} title="Nothing is drained or weighted">
            A drain or a weight belongs to an instance&apos;s id, and outlasts its registration. Each is listed here
            until it is lifted.
          </EmptyState>
        }
      />
      {lifting && <LiftDialog override={lifting} onClose={() => setLifting(undefined)} />}
    </>
  );
}
