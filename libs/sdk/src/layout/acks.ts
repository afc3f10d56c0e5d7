import type { NodeData } from '@quorate/client';
import type { ConfigInstance } from './canaries';
import { contextName, contextProblem, layersOf, revisionOf } from './contexts';
import { isObject, parseObject, sessionOf, textOr, textsByName } from './json';
import { ACKS_ROOT } from './names';

const MAX_REASON_LENGTH = 1000;

/** Which releases a snapshot is made of. */
export interface ConfigVersion {
  /** By context. */
  readonly revisions: Readonly<Record<string, number>>;
  /** By context, the id of each canary that it includes. */
  readonly canaries: Readonly<Record<string, string>>;
}

export interface AckRecord extends ConfigInstance {
  readonly app: string;
  readonly profile: string | null;
  readonly host: string | null;
  readonly pid: number | null;
  /** What the instance runs on. */
  readonly applied: ConfigVersion;
  /** The newest config that it was given, if it refused that. The reason holds no secret value. */
  readonly rejected: (ConfigVersion & { readonly reason: string }) | null;
}

export interface Ack extends AckRecord {
  /** In milliseconds since 1970. */
  readonly updatedAt: number;
  readonly sessionId: string | null;
}

export type AckStatus = 'applied' | 'rejected' | 'pending';

/** One process may follow an app under several profiles. */
export function ackPath({ app, profile, id }: Pick<AckRecord, 'app' | 'profile' | 'id'>): string {
  return `${ACKS_ROOT}/${app}/${contextName(id, profile)}`;
}

export function encodeAck({ profile, id, metadata, host, pid, applied, rejected }: AckRecord): string {
  const shortened = rejected && { ...rejected, reason: rejected.reason.slice(0, MAX_REASON_LENGTH) };
  return JSON.stringify({ profile, id, metadata, host, pid, applied, rejected: shortened });
}

/** Null unless this is an acknowledgement. Its app is taken from the path, which only that app may write. */
export function parseAck(path: string, { data, stat }: NodeData): Ack | null {
  const [app, ...names] = path.slice(ACKS_ROOT.length + 1).split('/');
  const record = parseObject(data);
  if (!path.startsWith(`${ACKS_ROOT}/`) || names.length !== 1 || typeof record?.id !== 'string') return null;
  const { id, metadata, host, pid, applied, rejected } = record;
  const profile = textOr(record.profile, null);
  if (contextProblem(contextName(app, profile)) !== null) return null;
  const versionOf = (value: unknown): ConfigVersion => parseVersion(value, layersOf(app, profile));
  return {
    app,
    profile,
    id,
    metadata: textsByName(metadata),
    host: textOr(host, null),
    pid: Number.isSafeInteger(pid) ? Number(pid) : null,
    applied: versionOf(applied),
    rejected: isObject(rejected)
      ? { ...versionOf(rejected), reason: textOr(rejected.reason, '').slice(0, MAX_REASON_LENGTH) }
      : null,
    updatedAt: stat.mtime,
    sessionId: sessionOf(stat),
  };
}

/** An instance has a say only on its own layers. */
function parseVersion(value: unknown, contexts: readonly string[]): ConfigVersion {
  const { revisions, canaries } = isObject(value) ? value : ({} as Record<string, unknown>);
  return {
    revisions: Object.fromEntries(contexts.map((name) => [name, revisionOf(isObject(revisions) && revisions[name])])),
    canaries: Object.fromEntries(Object.entries(textsByName(canaries)).filter(([name]) => contexts.includes(name))),
  };
}

/**
 * How an instance stands to a release or a canary; null if the context is none of its layers. A later revision counts
 * for an earlier one. An instance that a canary does not select stays `pending`, so filter those with `isSelected`.
 */
export function ackStatus(
  { applied, rejected }: Pick<AckRecord, 'applied' | 'rejected'>,
  target: { context: string; revision: number } | { context: string; canary: string },
): AckStatus | null {
  const { context } = target;
  if (!Object.hasOwn(applied.revisions, context)) return null;
  const includes = ({ revisions, canaries }: ConfigVersion): boolean =>
    'canary' in target ? canaries[context] === target.canary : revisions[context] >= target.revision;
  if (includes(applied)) return 'applied';
  return rejected !== null && includes(rejected) ? 'rejected' : 'pending';
}
