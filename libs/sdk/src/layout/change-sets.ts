import type { Acl, Client, TreeCache, WriteOp } from '@quorate/client';
import { cachedContext, contextPath, type ContextState, keyProblem, readContext } from './contexts';
import type { ConfigLayer } from './layers';
import { assertValid, SECRETS_ROOT } from './names';
import { type KeyChange, planRelease } from './releases';

/** A context with both of its halves. A key is in one of them; if an outside edit puts it in both, it is secret. */
export interface StoredContext extends ConfigLayer {
  readonly plain: ContextState;
  readonly secret: ContextState;
}

export interface KeyEdit {
  readonly key: string;
  /** Null removes the key. */
  readonly value: string | null;
  /** Default: as the key is now, so that no edit lays a secret open by omission. A new key is plain. */
  readonly secret?: boolean;
}

/** It holds secret values in the clear. */
export interface ContextChange extends KeyChange {
  readonly wasSecret: boolean;
  readonly isSecret: boolean;
}

/** The ACL for the znodes at and below a path. */
export type AclAt = (path: string) => readonly Acl[] | undefined;

export interface ContextEdit {
  readonly revision: number;
  readonly releaseId?: string;
  readonly edits: Iterable<KeyEdit>;
  readonly aclAt?: AclAt;
}

export interface ContextPlan {
  /** Only what differs from the base, in value or in secrecy, sorted by key. */
  readonly changes: ContextChange[];
  /** For one multi. The first writes the context's marker, so it fails if another release came first. */
  readonly ops: WriteOp[];
  /** The context as the release leaves it. */
  readonly after: ConfigLayer;
}

function storedContext(context: string, plain: ContextState, secret: ContextState): StoredContext {
  const values = secret.values.size === 0 ? plain.values : new Map([...plain.values, ...secret.values]);
  return { context, revision: plain.marker.revision, values, secretKeys: new Set(secret.values.keys()), plain, secret };
}

/** Reads both halves as of one release. */
export async function readStoredContext(client: Client, context: string): Promise<StoredContext> {
  for (;;) {
    const [plain, secret] = await Promise.all([
      readContext(client, context),
      readContext(client, context, SECRETS_ROOT),
    ]);
    const markers = await Promise.all([plain, secret].map(({ path }) => client.exists(path)));
    const isCurrent = ({ path, nodes }: ContextState, index: number): boolean =>
      nodes.get(path)?.stat.mzxid === markers[index]?.mzxid;
    if ([plain, secret].every(isCurrent)) return storedContext(context, plain, secret);
  }
}

/** From an atomic cache that covers both roots. */
export function cachedStoredContext(cache: TreeCache, context: string): StoredContext {
  const [plain, secret] = [contextPath(context), contextPath(context, SECRETS_ROOT)];
  return storedContext(context, cachedContext(cache, plain), cachedContext(cache, secret));
}

export function changesOf(base: ConfigLayer, edits: Iterable<KeyEdit>): ContextChange[] {
  const changes = new Map<string, ContextChange>();
  for (const { key, value, secret } of edits) {
    assertValid('key', key, keyProblem(key) ?? (changes.has(key) ? 'it is edited twice' : null));
    const wasSecret = base.secretKeys.has(key);
    const isSecret = value !== null && (secret ?? wasSecret);
    changes.set(key, { key, before: base.values.get(key) ?? null, after: value, wasSecret, isSecret });
  }
  return [...changes.values()]
    .filter(({ before, after, wasSecret, isSecret }) => before !== after || wasSecret !== isSecret)
    .sort((first, second) => (first.key < second.key ? -1 : 1));
}

export function withEdits(base: ConfigLayer, edits: Iterable<KeyEdit>): ConfigLayer {
  const values = new Map(base.values);
  const secretKeys = new Set(base.secretKeys);
  for (const { key, value, secret = secretKeys.has(key) } of edits) {
    if (value === null) values.delete(key);
    else values.set(key, value);
    if (value !== null && secret) secretKeys.add(key);
    else secretKeys.delete(key);
  }
  return { context: base.context, revision: base.revision, values, secretKeys };
}

export function editOf({ key, after, isSecret }: ContextChange): KeyEdit {
  return { key, value: after, secret: isSecret };
}

/** One release of one context. Without edits it writes only the marker, which records an outside edit. */
export function planContext(base: StoredContext, { revision, releaseId, edits, aclAt }: ContextEdit): ContextPlan {
  const changes = changesOf(base, edits);
  const after = { ...withEdits(base, changes.map(editOf)), revision };
  const editOfHalf = ({ path }: ContextState, isSecretHalf: boolean): Parameters<typeof planRelease>[1] => {
    const set: [string, string][] = [];
    const remove: string[] = [];
    for (const change of changes) {
      if (change.after !== null && change.isSecret === isSecretHalf) set.push([change.key, change.after]);
      else remove.push(change.key);
    }
    return { revision, releaseId, set, remove, acl: aclAt?.(path) };
  };
  const secret = planRelease(base.secret, editOfHalf(base.secret, true));
  const changesSecrets = secret.changes.length > 0;
  const plain = planRelease(base.plain, {
    ...editOfHalf(base.plain, false),
    secretKeys: [...after.secretKeys].sort(),
    secretsRevision: changesSecrets ? revision : base.secret.marker.revision,
  });
  return { changes, ops: changesSecrets ? [...plain.ops, ...secret.ops] : plain.ops, after };
}

/** Releases of several contexts, for one multi. `plans` are in the order given, and `ops` are theirs in that order. */
export function planChangeSet(releases: readonly (ContextEdit & { readonly base: StoredContext })[]): {
  plans: ContextPlan[];
  ops: WriteOp[];
} {
  const contexts = releases.map(({ base }) => base.context);
  contexts.forEach((context, index) =>
    assertValid('context', context, contexts.indexOf(context) < index ? 'it is in the change set twice' : null),
  );
  const plans = releases.map((release) => planContext(release.base, release));
  return { plans, ops: plans.flatMap(({ ops }) => ops) };
}
