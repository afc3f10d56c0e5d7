import TimelineOutlined from '@mui/icons-material/TimelineOutlined';
import { Chip } from '@mui/material';
import type { TimelineCause, TimelineEvent } from '@quorate/contract';
import type { ReactElement, ReactNode } from 'react';
import { InstanceLink, Reason } from '../instances/cells';
import { serviceColumn } from '../instances/columns';
import { statusLooks, StatusTag } from '../services/status';
import { Muted, Tag } from '../ui/fields';
import { formatInstant, formatSpan } from '../ui/format';
import type { Column } from '../ui/RecordTable';
import { ChoiceFilter, MenuFilter, ResourceList, useListFilters } from '../ui/ResourceList';
import { EmptyState } from '../ui/states';

const causes: Record<TimelineCause, { label: string }> = {
  registered: { label: 'Registered' },
  'clean-exit': { label: 'Clean exit' },
  'socket-lost': { label: 'Socket lost' },
  silent: { label: 'Fell silent' },
  'session-expired': { label: 'Session expired' },
  reconnected: { label: 'Reconnected' },
  'check-failed': { label: 'Check failed' },
  'check-passed': { label: 'Check passed' },
  operator: { label: 'Operator' },
  self: { label: 'Its own report' },
  'bad-node': { label: 'Unreadable node' },
  unknown: { label: 'Not witnessed' },
};

function Change({ event: { from, to, cause } }: { event: TimelineEvent }): ReactElement {
  if (to === null) return <Tag tone={cause === 'session-expired' ? 'error' : undefined}>Left</Tag>;
  if (from === null && to === 'up') return <Tag tone="primary">Joined</Tag>;
  return (
    <span style={{ whiteSpace: 'nowrap' }}>
      <Muted>{from ? statusLooks[from].label : 'Joined'} →</Muted> <StatusTag status={to} />
    </span>
  );
}

const { when, instance, change, cause } = {
  when: {
    label: 'When',
    sort: 'time',
    width: 150,
    render: ({ time }) => (
      <time dateTime={time} title={time} style={{ whiteSpace: 'nowrap' }}>
        {formatInstant(time)}
      </time>
    ),
  },
  instance: {
    label: 'Instance',
    width: 220,
    render: ({ service, instanceId, endpoint }) => (
      <InstanceLink service={service} id={instanceId} name={endpoint ?? instanceId} />
    ),
  },
  change: { label: 'Event', width: 200, render: (event) => <Change event={event} /> },
  cause: {
    label: 'Cause',
    render: ({ cause, reason }) => (
      <>
        {causes[cause].label}
        {reason && <Reason title={reason}>{reason}</Reason>}
      </>
    ),
  },
} satisfies Record<string, Column<TimelineEvent>>;

const columnsOf: Record<'all' | 'service' | 'instance', Column<TimelineEvent>[]> = {
  all: [when, { ...serviceColumn, sort: undefined }, instance, change, cause],
  service: [when, instance, change, cause],
  instance: [when, change, cause],
};

function SpanFilter(): ReactNode {
  const [{ since, until }, setFilters] = useListFilters();
  if (!since || !until) return null;
  const clear = (): void => setFilters({ since: '', until: '' });
  return (
    <Chip
      color="primary"
      variant="outlined"
      label={formatSpan(since, until)}
      title="Show all times"
      onClick={clear}
      onDelete={clear}
    />
  );
}

interface EventListProps {
  service?: string;
  instanceId?: string;
  header?: ReactNode;
}

export function EventList({ service, instanceId, header }: EventListProps): ReactElement {
  return (
    <ResourceList
      resource="timeline"
      parent={service}
      fixedFilter={{ instanceId }}
      noun="events"
      columns={instanceId ? columnsOf.instance : columnsOf[service ? 'service' : 'all']}
      sort={{ field: 'time', order: 'DESC' }}
      header={header}
      filters={
        <>
          <ChoiceFilter name="kind" choices={{ joined: 'Joined', changed: 'Changed', left: 'Left' }} />
          <MenuFilter name="cause" choices={causes} />
          <SpanFilter />
        </>
      }
      empty={
        <EmptyState icon={<TimelineOutlined />} title="No event is on record">
          Each join, departure and change of status is recorded here, with its cause.
        </EmptyState>
      }
    />
  );
}
