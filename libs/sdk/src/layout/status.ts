import type { SuspectCause } from '@quorate/client';
import type { Instance, InstanceStatus, RegisteredInstance, StatusCause } from './instances';
import type { FailedCheck, Override } from './verdicts';

/** What others say about an instance. */
export interface Verdicts {
  readonly override?: Override;
  readonly failedCheck?: FailedCheck;
  readonly suspicion?: SuspectCause;
  /** The platform has rewritten its znode, and this client may not read overrides and check results. */
  readonly withheldUnexplained?: boolean;
}

const SUSPECT_REASONS: Record<SuspectCause, string> = {
  'socket-lost': 'Its connection was closed',
  silent: 'It has been silent for two thirds of its session timeout',
};

/** The one place where an instance gets its status. */
export function judge(instance: RegisteredInstance, verdicts: Verdicts = {}): Instance {
  const [status, cause, reason] = standing(instance, verdicts);
  const weight = verdicts.override?.weight ?? instance.declared.weight;
  return { ...instance, status, cause, reason, suspicion: verdicts.suspicion ?? null, weight };
}

/** Draining comes first, since it is the only status that a service with nothing up does not fall back on. */
function standing(
  { declared, address, port }: RegisteredInstance,
  { override, failedCheck, suspicion, withheldUnexplained }: Verdicts,
): [InstanceStatus, StatusCause | null, string | null] {
  if (override?.drained) return ['draining', 'operator', override.reason || 'An operator drained it'];
  if (declared.outOfService !== null) return ['draining', 'self', `It took itself out: ${declared.outOfService}`];
  if (suspicion !== undefined) return ['suspect', suspicion, SUSPECT_REASONS[suspicion]];
  if (declared.unhealthy !== null) return ['unhealthy', 'self', declared.unhealthy || 'It reports itself unhealthy'];
  if (failedCheck?.address === address && failedCheck.port === port) {
    return ['unhealthy', 'check', failedCheck.reason || 'Its check fails'];
  }
  if (withheldUnexplained) return ['draining', 'operator', 'The platform withholds it; this client may not read why'];
  return ['up', null, null];
}

/**
 * Whether an instance should get calls. When none is up, the suspect and unhealthy ones do, so that a faulty check
 * cannot empty a service.
 */
export function getsTraffic(status: InstanceStatus, anyIsUp: boolean): boolean {
  return anyIsUp ? status === 'up' : status !== 'draining';
}
