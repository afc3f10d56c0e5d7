import type { Instance, TimelineCause, TimelineEvent } from '@quorate/contract';
import { createHash } from 'node:crypto';
import { endpointOf, type InstanceRow } from '../services/instance-row';

/** An instance as its last event left it. */
export interface Recorded extends Pick<Instance, 'service' | 'id' | 'status' | 'cause' | 'sessionId'> {
  endpoint: string | null;
  suspicion: InstanceRow['suspicion'];
  /** The id of that event. */
  eventId: string;
}

export interface Transition extends Omit<TimelineEvent, 'time'> {
  /** In milliseconds since 1970. */
  time: number;
  /** Undefined after a departure. */
  state: Recorded | undefined;
}

export interface Circumstances {
  now: number;
  /** False for a change that was found afterwards. */
  witnessed: boolean;
  /** Why an instance of this session has just left, if it was not suspect. */
  endOf(sessionId: string): TimelineCause;
}

const RECOVERIES: Record<NonNullable<Instance['cause']>, TimelineCause> = {
  'socket-lost': 'reconnected',
  silent: 'reconnected',
  'check-failed': 'check-passed',
  operator: 'operator',
  self: 'self',
  'bad-node': 'self',
};

/** The events that lead from what was recorded to what is, and what is to be remembered of the instance then. */
export function transitions(
  before: Recorded | undefined,
  row: InstanceRow | undefined,
  hasCheck: boolean,
  circumstances: Circumstances,
): { events: Transition[]; state: Recorded | undefined } {
  const { now, witnessed } = circumstances;
  if (!row)
    return { events: before ? [departure(before, now, causeOfLeaving(before, circumstances))] : [], state: undefined };

  const { instance, stat } = row;
  if (before?.sessionId === instance.sessionId) {
    if (before.status === instance.status) return { events: [], state: stateOf(row, before.eventId) };
    const recovery = before.cause === 'check-failed' && !hasCheck ? 'operator' : RECOVERIES[before.cause ?? 'self'];
    const event = arrivalAt(row, before, digest(before.eventId, instance.status), now, instance.cause ?? recovery);
    return { events: [event], state: event.state };
  }

  const time = witnessed ? now : Math.min(now, stat?.ctime ?? now);
  const id = digest(instance.path, `${stat?.czxid}`, `${stat?.ctime ?? now}`);
  const joined = arrivalAt(row, undefined, id, time, 'registered');
  // Another session has taken its id, perhaps before its own could expire.
  const left = before && departure(before, time, before.suspicion ?? causeOfLeaving(before, circumstances));
  return { events: left ? [left, joined] : [joined], state: joined.state };
}

function causeOfLeaving({ sessionId, suspicion, status }: Recorded, circumstances: Circumstances): TimelineCause {
  if (sessionId === null) return 'operator';
  if (suspicion !== null || status === 'suspect') return 'session-expired';
  return circumstances.witnessed ? circumstances.endOf(sessionId) : 'unknown';
}

function arrivalAt(
  row: InstanceRow,
  before: Recorded | undefined,
  id: string,
  time: number,
  cause: TimelineCause,
): Transition {
  const state = stateOf(row, id);
  const { service, id: instanceId, endpoint, status: to } = state;
  const kind = before ? 'changed' : 'joined';
  return {
    id,
    time,
    service,
    instanceId,
    endpoint,
    kind,
    from: before?.status ?? null,
    to,
    cause,
    reason: row.instance.reason,
    state,
  };
}

function departure(
  { service, id: instanceId, endpoint, status: from, eventId }: Recorded,
  time: number,
  cause: TimelineCause,
): Transition {
  const id = digest(eventId, 'left');
  return {
    id,
    time,
    service,
    instanceId,
    endpoint,
    kind: 'left',
    from,
    to: null,
    cause,
    reason: null,
    state: undefined,
  };
}

function stateOf({ instance, suspicion }: InstanceRow, eventId: string): Recorded {
  const { service, id, status, cause, sessionId } = instance;
  return { service, id, status, cause, sessionId, endpoint: endpointOf(instance), suspicion, eventId };
}

/** An event's id follows from the one before, so two leaders that both record an event give it one row. */
export function digest(...parts: string[]): string {
  return createHash('sha256').update(parts.join('\n')).digest('hex').slice(0, 24);
}
