import { Alert, useTheme } from '@mui/material';
import type { InstanceCounts, InstanceStatus } from '@quorate/contract';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { reads } from '../api/queries';
import { Dot, Tag, type Tone } from '../ui/fields';
import { formatNumber } from '../ui/format';
import { ChoiceFilter } from '../ui/ResourceList';

export const statusLooks: Record<InstanceStatus, { label: string; tone: Tone }> = {
  up: { label: 'Up', tone: 'success' },
  suspect: { label: 'Suspect', tone: 'warning' },
  unhealthy: { label: 'Unhealthy', tone: 'error' },
  draining: { label: 'Draining', tone: 'info' },
};

export const statuses = Object.keys(statusLooks) as InstanceStatus[];

export function StatusTag({ status }: { status: InstanceStatus }): ReactElement {
  return <Tag tone={statusLooks[status].tone}>{statusLooks[status].label}</Tag>;
}

/** The share of each status, as one bar. */
export function HealthBar({ counts }: { counts: InstanceCounts }): ReactElement {
  const { palette } = useTheme();
  const present = statuses.filter((status) => counts[status] > 0);
  const label = present.map((status) => `${formatNumber(counts[status])} ${status}`).join(', ') || 'No instances';
  const background = present.length === 0 ? palette.divider : undefined;
  return (
    <div
      role="img"
      aria-label={label}
      title={label}
      style={{ display: 'flex', gap: 2, height: 6, minWidth: 80, borderRadius: 3, overflow: 'hidden', background }}
    >
      {present.map((status) => (
        <div
          key={status}
          style={{ flex: `${counts[status]} 0 4px`, background: palette[statusLooks[status].tone].light }}
        />
      ))}
    </div>
  );
}

export function StatusFilter({
  counts,
  more,
}: {
  counts?: InstanceCounts;
  more?: Record<string, string>;
}): ReactElement {
  const choice = (status: InstanceStatus): ReactElement => (
    <>
      <Dot color={`${statusLooks[status].tone}.light`} />
      {statusLooks[status].label} {counts && formatNumber(counts[status])}
    </>
  );
  return (
    <ChoiceFilter
      name="status"
      choices={{ ...more, ...Object.fromEntries(statuses.map((status) => [status, choice(status)])) }}
    />
  );
}

/** Says what "up" is worth on a server that marks no suspects. */
export function ExpiryNote(): ReactElement | null {
  if (useQuery(reads.abilities()).data?.suspectMarks !== false) return null;
  return (
    <Alert severity="info" role="note">
      On Apache ZooKeeper, session expiry is the signal of a crash. No instance turns suspect: a crashed one shows as up
      until its session expires or a health check fails.
    </Alert>
  );
}
