import type { AckReport, AuditRow, Canary } from '@quorate/contract';
import { setTimeout as pause } from 'node:timers/promises';
import { ExitCode, Failure, print } from '../outcome';
import { safeLine, table } from '../terminal';
import { type Api, type ApiFlags, route, withApi } from './api';

const WAIT_SECONDS = 60;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [20, 500];

export interface WaitFlags {
  wait?: boolean;
  waitTimeout?: number;
  minInstances?: number;
}

/** A canary, a revision, or else the context's newest revision. */
export interface AckTarget {
  context: string;
  revision?: number;
  canary?: Canary;
}

export async function readAcks(api: Api, { context, revision, canary }: AckTarget): Promise<AckReport> {
  const path = route`/config/${context}/acks`;
  if (canary === undefined) return api.get(path, { revision });
  const report = await api.find<AckReport>(path, { canary: true });
  if (report?.canary === canary.id) return report;
  throw await whyEnded(api, canary);
}

/** A rejection aborts a canary at once, so its reason is left only in the audit log. */
async function whyEnded(api: Api, { context, startedAt }: Canary): Promise<Failure> {
  const aborts = await api
    .list<AuditRow>('/audit', { target: context, action: 'config.canary-abort' }, 1)
    .catch(() => []);
  const abort = aborts.find(({ time }) => time >= startedAt);
  if (abort === undefined) return new Failure(ExitCode.Conflict, 'conflict', `The canary of ${context} has ended.`);
  const by = abort.actor === null ? '' : ` by ${abort.actor}`;
  const message = `The canary of ${context} was aborted${by}. ${abort.comment ?? ''}`.trim();
  return new Failure(ExitCode.Rejected, 'rejected', message);
}

/** A canary that reaches nobody has proved nothing. */
function wantedOf({ total, canary }: AckReport, { minInstances }: WaitFlags): number {
  return Math.max(total, minInstances ?? (canary === null ? 0 : 1));
}

function isApplied(report: AckReport, flags: WaitFlags): boolean {
  return report.applied >= wantedOf(report, flags);
}

/** The reports, once all instances have applied the change, one has rejected it, or the time is up. */
export async function awaitAcks(api: Api, targets: readonly AckTarget[], flags: WaitFlags): Promise<AckReport[]> {
  const deadline = performance.now() + (flags.waitTimeout ?? WAIT_SECONDS) * 1000;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    const isLast = performance.now() >= deadline;
    try {
      const reports = await Promise.all(targets.map((target) => readAcks(api, target)));
      const isRejected = reports.some(({ rejected }) => rejected > 0);
      if (isLast || isRejected || reports.every((report) => isApplied(report, flags))) return reports;
    } catch (error) {
      // A failover is no verdict on the change.
      if (!(error instanceof Failure && error.exitCode === ExitCode.Unreachable)) throw error;
      if (isLast) throw new Failure(ExitCode.Unconfirmed, 'unconfirmed', `No word of the instances. ${error.message}`);
    }
    await pause(pauseMs);
  }
}

export function requireApplied(reports: readonly AckReport[], flags: WaitFlags): void {
  const rejected = reports.find((report) => report.rejected > 0);
  if (rejected !== undefined) {
    const { id, reason } = rejected.instances[0];
    throw new Failure(ExitCode.Rejected, 'rejected', `The instance ${id} rejected ${subjectOf(rejected)}: ${reason}`);
  }
  const late = reports.find((report) => !isApplied(report, flags));
  if (late === undefined) return;
  const message = `Only ${late.applied} of ${wantedOf(late, flags)} instances have applied ${subjectOf(late)}.`;
  throw new Failure(ExitCode.Unconfirmed, 'unconfirmed', message);
}

function subjectOf({ context, revision, canary }: AckReport): string {
  return `${canary === null ? `revision ${revision}` : 'the canary'} of ${context}`;
}

function summaryOf(report: AckReport): string {
  const { total, applied, rejected, pending } = report;
  if (total === 0) return safeLine(`No instance reports on ${subjectOf(report)}. Only those with the SDK do.`);
  const others = Object.entries({ rejected, pending }).flatMap(([status, count]) =>
    count ? `, ${count} ${status}` : [],
  );
  return safeLine(`${applied} of ${total} applied ${subjectOf(report)}${others.join('')}.`);
}

function instanceTable(instances: AckReport['instances']): string[] {
  const rows = instances.map(({ id, app, profile, host, status, revision, reason }) => {
    return [id, profile === null ? app : `${app},${profile}`, host ?? '-', status, revision, reason ?? '-'];
  });
  return rows.length === 0 ? [] : table([['INSTANCE', 'APP', 'HOST', 'STATUS', 'REVISION', 'REASON'], ...rows]);
}

/** The count, and the instances that need a look. */
export function ackLines(report: AckReport): string[] {
  return [summaryOf(report), ...instanceTable(report.instances.filter(({ status }) => status !== 'applied'))];
}

export function showAcks(
  context: string,
  flags: ApiFlags & WaitFlags & { revision?: number; canary?: boolean },
): Promise<void> {
  return withApi(flags, async (api) => {
    const canary = flags.canary ? await api.get<Canary>(route`/config/${context}/canary`) : undefined;
    // A mistyped name has no instances, and must not pass for a release that all have applied.
    if (canary === undefined) await api.get(route`/config/${context}`);
    const target = { context, revision: flags.revision, canary };
    const [report] = flags.wait ? await awaitAcks(api, [target], flags) : [await readAcks(api, target)];
    print(flags, report, [summaryOf(report), ...instanceTable(report.instances)]);
    if (flags.wait) requireApplied([report], flags);
  });
}
