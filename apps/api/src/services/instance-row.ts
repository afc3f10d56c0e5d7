import { hex, type Stat, type SuspectCause } from '@quorate/client';
import type { Instance, InstanceFlag } from '@quorate/contract';
import type { BadInstance, Instance as Registered, ServiceView } from '@quorate/sdk';

/** One registration, readable or not. It is made when that changes, so that a list has only to pick rows. */
export interface InstanceRow {
  readonly instance: Instance;
  /** What a search looks through, in lower case. */
  readonly text: string;
  readonly source: Registered | BadInstance;
  /** Undefined if its ACL shuts the API out. */
  readonly stat: Stat | undefined;
  /** Set while its session is suspect, whatever its status. */
  readonly suspicion: SuspectCause | null;
}

export interface RowFacts {
  stat: Stat | undefined;
  /** When this process saw it take its status; null if it found it so. */
  seenAt: number | null;
  /** Why its node cannot be rewritten. */
  obstacle: string | undefined;
}

export function rowOf(service: ServiceView, source: Registered | BadInstance, facts: RowFacts): InstanceRow {
  const instance = 'problem' in source ? badInstance(service, source, facts) : goodInstance(service, source, facts);
  const { id, sessionId, metadata } = instance;
  const pairs = Object.entries(metadata).map(([key, value]) => `${key}=${value}`);
  const text = [`${service.name}/${id}`, endpointOf(instance), sessionId, ...pairs].join('\n').toLowerCase();
  return { instance, text, source, stat: facts.stat, suspicion: 'problem' in source ? null : source.suspicion };
}

/** As address:port. */
export function endpointOf({ address, port }: Pick<Instance, 'address' | 'port'>): string | null {
  if (address === null) return null;
  return `${address.includes(':') && !address.startsWith('[') ? `[${address}]` : address}:${port}`;
}

export function overrideOf(service: ServiceView, id: string): Instance['override'] {
  const override = service.overrides.get(id);
  if (!override) return null;
  const { drained, weight, reason, by, at } = override;
  return { drained, weight, reason, author: by ?? '', time: iso(at) };
}

function goodInstance(service: ServiceView, source: Registered, { seenAt, obstacle }: RowFacts): Instance {
  const { id, address, port, secure, status, cause, reason, flavour, weight, metadata, sessionId, path } = source;
  const verdicts = cause === 'operator' ? service.overrides : cause === 'check' ? service.failedChecks : undefined;
  const since = status === 'up' ? null : (verdicts?.get(id)?.at ?? seenAt);
  const flags: InstanceFlag[] = obstacle
    ? [{ kind: 'not-rewritable', message: `Stock consumers are not told its status, because ${obstacle}.` }]
    : [];
  return {
    id,
    service: service.name,
    address,
    port,
    secure,
    status,
    cause: cause === 'check' ? 'check-failed' : cause,
    reason,
    since: since === null ? null : iso(since),
    flavour,
    flags,
    weight,
    override: overrideOf(service, id),
    rewritten: service.isWithheld(source),
    metadata,
    registeredAt: iso(source.registeredAt),
    persistent: sessionId === null,
    sessionId,
    path,
    problem: null,
  };
}

function badInstance(service: ServiceView, { id, path, problem }: BadInstance, { stat }: RowFacts): Instance {
  const reason = `Its registration cannot be read: ${problem}`;
  return {
    id,
    service: service.name,
    address: null,
    port: null,
    secure: false,
    status: 'unhealthy',
    cause: 'bad-node',
    reason,
    since: stat ? iso(stat.mtime) : null,
    flavour: null,
    flags: [{ kind: 'bad-node', message: `${reason}.` }],
    weight: 0,
    override: overrideOf(service, id),
    rewritten: false,
    metadata: {},
    registeredAt: iso(stat?.ctime ?? Date.now()),
    persistent: stat?.ephemeralOwner === 0n,
    sessionId: stat?.ephemeralOwner ? hex(stat.ephemeralOwner) : null,
    path,
    problem,
  };
}

export function iso(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}
