import { createHash } from 'node:crypto';
import { type NodeData, type WriteOp } from '@quorate/client';
import {
  type AclAt,
  changesOf,
  type ContextChange,
  type ContextPlan,
  editOf,
  type KeyEdit,
  type StoredContext,
  withEdits,
} from './change-sets';
import { contextPath, revisionOf } from './contexts';
import { isObject, parseObject, textsByName, textsOf } from './json';
import type { ConfigLayer } from './layers';
import { assertValid, CANARIES_ROOT, CANARY_SECRETS_ROOT, escapeName } from './names';

/** An instance is selected if any one of these takes it. */
export interface CanarySelector {
  /** From 0 to 100. Each instance draws its own lot, so the share is approximate. Raising it drops none. */
  readonly percent?: number;
  readonly ids?: readonly string[];
  /** Takes the instances that have all of these values. */
  readonly metadata?: Readonly<Record<string, string>>;
}

/** What a selector goes by. */
export interface ConfigInstance {
  readonly id: string;
  readonly metadata: Readonly<Record<string, string>>;
}

/** Edits that the selected instances lay over a context's stable release. */
export interface Canary {
  readonly id: string;
  readonly context: string;
  /** The stable revision when it started. */
  readonly baseRevision: number;
  readonly selector: CanarySelector;
  readonly edits: readonly KeyEdit[];
  /** The secret keys that it sets, and whose values were not read. They are not among the edits. */
  readonly withheld: readonly string[];
  /** The platform's own record, such as the author. Whoever may read the context can read it. */
  readonly details: Readonly<Record<string, unknown>>;
}

export interface CanaryState extends Canary {
  readonly plainNode: NodeData;
  readonly secretNode: NodeData | undefined;
}

export function canaryPaths(context: string): [plain: string, secret: string] {
  return [contextPath(context, CANARIES_ROOT), contextPath(context, CANARY_SECRETS_ROOT)];
}

/**
 * An empty child named after the canary. Versions start over with each canary, so without it a plan that was made for
 * one could hit the next.
 */
function tokenPath(context: string, id: string): string {
  return `${canaryPaths(context)[0]}/${escapeName(id)}`;
}

/** The context's canary among these znodes, or null. */
export function canaryState(context: string, nodes: ReadonlyMap<string, NodeData>): CanaryState | null {
  const [plainNode, secretNode] = canaryPaths(context).map((path) => nodes.get(path));
  if (plainNode === undefined) return null;
  const { id, baseRevision, selector, set, remove, secretKeys, details } = parseObject(plainNode.data) ?? {};
  if (typeof id !== 'string') return null;
  const secrets = secretNode && parseObject(secretNode.data);
  const secretValues = new Map(Object.entries(textsByName(secrets?.id === id && secrets.set)));
  return {
    id,
    context,
    baseRevision: revisionOf(baseRevision),
    selector: parseSelector(selector),
    edits: [
      ...Object.entries(textsByName(set)).map(([key, value]) => ({ key, value, secret: false })),
      ...Array.from(secretValues, ([key, value]) => ({ key, value, secret: true })),
      ...textsOf(remove).map((key) => ({ key, value: null, secret: false })),
    ],
    withheld: textsOf(secretKeys).filter((key) => !secretValues.has(key)),
    details: isObject(details) ? details : {},
    plainNode,
    secretNode,
  };
}

function parseSelector(value: unknown): CanarySelector {
  const { percent, ids, metadata } = isObject(value) ? value : ({} as Record<string, unknown>);
  return {
    ...(typeof percent === 'number' && { percent }),
    ...(ids !== undefined && { ids: textsOf(ids) }),
    ...(metadata !== undefined && { metadata: textsByName(metadata) }),
  };
}

export function isSelected({ id, selector }: Pick<Canary, 'id' | 'selector'>, instance: ConfigInstance): boolean {
  const { percent = 0, ids = [], metadata = {} } = selector;
  const wanted = Object.entries(metadata);
  if (wanted.length > 0 && wanted.every(([name, value]) => instance.metadata[name] === value)) return true;
  const lot = createHash('sha256').update(`${id}/${instance.id}`).digest().readUInt32BE() / 2 ** 32;
  return ids.includes(instance.id) || lot * 100 < percent;
}

/** The layer as a selected instance sees it. */
export function withCanary(stable: ConfigLayer, { id, edits, withheld }: Canary): ConfigLayer {
  const layer = withEdits(stable, [...edits, ...withheld.map((key) => ({ key, value: null }))]);
  return { ...layer, secretKeys: new Set([...layer.secretKeys, ...withheld]), canary: id };
}

function checked(selector: CanarySelector): CanarySelector {
  const { percent = 0 } = selector;
  assertValid('percent', percent, percent >= 0 && percent <= 100 ? null : 'it must be from 0 to 100');
  return selector;
}

/** For one multi, which fails with NodeExists if there is a canary, and with BadVersion if the base is stale. */
export function planCanaryStart(
  base: StoredContext,
  start: Pick<Canary, 'id' | 'selector'> & { edits: Iterable<KeyEdit>; details?: Canary['details']; aclAt?: AclAt },
): ContextPlan {
  const { id, details, aclAt } = start;
  const changes = changesOf(base, start.edits);
  const valuesOf = (list: ContextChange[]): object => Object.fromEntries(list.map(({ key, after }) => [key, after]));
  const secrets = changes.filter(({ isSecret }) => isSecret);
  const record = {
    id,
    baseRevision: base.revision,
    selector: checked(start.selector),
    set: valuesOf(changes.filter(({ after, isSecret }) => after !== null && !isSecret)),
    remove: changes.filter(({ after }) => after === null).map(({ key }) => key),
    secretKeys: secrets.map(({ key }) => key),
    details,
  };
  const [plainPath, secretPath] = canaryPaths(base.context);
  const create = (path: string, data: object): WriteOp => ({
    type: 'create',
    path,
    data: JSON.stringify(data),
    acl: aclAt?.(path),
  });
  const token: WriteOp = { type: 'create', path: tokenPath(base.context, id), data: '', acl: aclAt?.(plainPath) };
  const ops = [create(plainPath, record), token];
  if (secrets.length > 0) ops.push(create(secretPath, { id, set: valuesOf(secrets) }));
  const marker = base.plain.nodes.get(base.plain.path);
  if (marker !== undefined) ops.push({ type: 'check', path: base.plain.path, version: marker.stat.version });
  return { changes, ops, after: { ...withEdits(base, changes.map(editOf)), canary: id } };
}

/** Widens or narrows it. Like the plans below, it fails if the canary has changed or ended since it was read. */
export function planCanarySelector({ id, context, plainNode }: CanaryState, selector: CanarySelector): WriteOp[] {
  const data = JSON.stringify({ ...parseObject(plainNode.data), selector: checked(selector) });
  return [
    { type: 'check', path: tokenPath(context, id), version: 0 },
    { type: 'setData', path: canaryPaths(context)[0], data, version: plainNode.stat.version },
  ];
}

export function planCanaryAbort({ id, context, plainNode, secretNode }: CanaryState): WriteOp[] {
  const [plainPath, secretPath] = canaryPaths(context);
  const ops: WriteOp[] = [
    { type: 'delete', path: tokenPath(context, id) },
    { type: 'delete', path: plainPath, version: plainNode.stat.version },
  ];
  return secretNode === undefined ? ops : [...ops, { type: 'delete', path: secretPath }];
}
