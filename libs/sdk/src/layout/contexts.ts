import { type Client, deniedError, type NodeData, parentPath, readTree, type TreeCache } from '@quorate/client';
import { parseObject, textsOf } from './json';
import { CONFIG_ROOT, escapeName, nameProblem, unescapeName } from './names';

/** The app whose config every app inherits. */
export const SHARED_APP = 'application';

export function contextName(app: string, profile?: string | null): string {
  return profile ? `${app},${profile}` : app;
}

export function splitContext(context: string): { app: string; profile: string | null } {
  const comma = context.indexOf(',');
  if (comma < 0) return { app: context, profile: null };
  return { app: context.slice(0, comma), profile: context.slice(comma + 1) };
}

/** Why this is not `<app>` or `<app>,<profile>`, or null if it is. */
export function contextProblem(context: string): string | null {
  const { app, profile } = splitContext(context);
  const appProblem = nameProblem(app);
  if (appProblem !== null) return `its app is no valid name: ${appProblem}`;
  const profileProblem = profile === null ? null : profile.includes(',') ? 'it holds a comma' : nameProblem(profile);
  return profileProblem && `its profile is no valid name: ${profileProblem}`;
}

/** The contexts that make up an app's config, highest precedence first. */
export function layersOf(app: string, profile?: string | null): string[] {
  return [...new Set([app, SHARED_APP].flatMap((name) => [contextName(name, profile), name]))];
}

export function contextPath(context: string, root = CONFIG_ROOT): string {
  return `${root}/${context}`;
}

/** Why this text cannot be a key, or null if it can. */
export function keyProblem(key: string): string | null {
  if (key === '') return 'it is empty';
  return /\p{Surrogate}/u.test(key) ? 'it is not valid Unicode' : null;
}

/** Each part between dots is a znode. A key with an empty part, such as `a..b`, is one znode with dots in its name. */
export function keyPath(contextRoot: string, key: string): string {
  const parts = key.split('.');
  return `${contextRoot}/${(parts.includes('') ? [key] : parts).map(escapeName).join('/')}`;
}

export function keyOfPath(contextRoot: string, path: string): string {
  const names = path.slice(contextRoot.length + 1);
  return names.includes('%') ? names.split('/').map(unescapeName).join('.') : names.replaceAll('/', '.');
}

/** What the context's own znode holds. Spring Cloud ignores it. */
export interface ContextMarker {
  /** 0 if nothing has been released. */
  readonly revision: number;
  readonly releaseId: string | null;
  /** The keys that have both children and the value "". Their znodes look like those that only hold children. */
  readonly emptyKeys: readonly string[];
  /** The keys whose values are in the context's secret half, so that a reader without it knows what it lacks. */
  readonly secretKeys: readonly string[];
  /** The revision in the marker of that half, which only releases that change it write. */
  readonly secretsRevision: number;
}

export function encodeMarker(marker: Partial<ContextMarker>): string {
  const { revision, releaseId, emptyKeys, secretKeys, secretsRevision } = marker;
  return JSON.stringify({
    revision,
    releaseId,
    emptyKeys: emptyKeys?.length ? emptyKeys : undefined,
    secretKeys: secretKeys?.length ? secretKeys : undefined,
    secretsRevision: secretsRevision || undefined,
  });
}

/** A context made by other tools holds no marker, or something else. */
export function parseMarker(data: Buffer | undefined): ContextMarker {
  const { revision, releaseId, emptyKeys, secretKeys, secretsRevision } = (data && parseObject(data)) ?? {};
  return {
    revision: revisionOf(revision),
    releaseId: typeof releaseId === 'string' ? releaseId : null,
    emptyKeys: textsOf(emptyKeys),
    secretKeys: textsOf(secretKeys),
    secretsRevision: revisionOf(secretsRevision),
  };
}

export function revisionOf(value: unknown): number {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : 0;
}

/** One context at one instant. */
export interface ContextState {
  /** The context's own znode. */
  readonly path: string;
  readonly marker: ContextMarker;
  readonly values: ReadonlyMap<string, string>;
  /** Its znodes by path, its own included. Empty if the context does not exist. */
  readonly nodes: ReadonlyMap<string, NodeData>;
  /** The znodes that give each key. There can be several: `a/b` and `a.b` are the same key, and the newest wins. */
  readonly holders: ReadonlyMap<string, readonly string[]>;
}

/** As in Spring Cloud, an empty znode with children gives no key; unless the marker says that it does. */
export function holdsValue({ data }: NodeData, hasChildren: boolean, isEmptyKey: boolean): boolean {
  return data.length > 0 || !hasChildren || isEmptyKey;
}

/** A key's value: that of the last written of its holders. */
export function newestValue(holders: readonly string[], nodes: ReadonlyMap<string, NodeData>): string | undefined {
  const zxidOf = (path: string): number => nodes.get(path)?.stat.mzxid ?? 0;
  const byAge = (first: string, second: string): number => zxidOf(second) - zxidOf(first) || (first < second ? -1 : 1);
  const [newest] = holders.length > 1 ? holders.toSorted(byAge) : holders;
  return nodes.get(newest)?.data.toString();
}

/** Interprets the znodes of the context at `path`. */
export function contextState(path: string, nodes: ReadonlyMap<string, NodeData>): ContextState {
  const marker = parseMarker(nodes.get(path)?.data);
  const emptyKeys = new Set(marker.emptyKeys);
  const parents = new Set(Array.from(nodes.keys(), parentPath));
  const holders = new Map<string, string[]>();
  for (const [nodePath, node] of nodes) {
    const key = keyOfPath(path, nodePath);
    if (nodePath === path || !holdsValue(node, parents.has(nodePath), emptyKeys.has(key))) continue;
    holders.getOrInsert(key, []).push(nodePath);
  }
  const values = new Map<string, string>();
  for (const [key, paths] of holders) values.set(key, newestValue(paths, nodes) ?? '');
  return { path, marker, values, nodes, holders };
}

/** Reads a context as of one instant. A znode that may not be read is an error, never a missing key. */
export async function readContext(client: Client, context: string, root = CONFIG_ROOT): Promise<ContextState> {
  const path = contextPath(context, root);
  return contextState(path, await readTree(client, path));
}

/** The context at `path` in a cache, which should be an atomic one. */
export function cachedContext(cache: TreeCache, path: string): ContextState {
  const nodes = new Map<string, NodeData>();
  const paths = [path];
  for (const next of paths) {
    if (cache.denied.has(next)) throw deniedError(next);
    const node = cache.nodes.get(next);
    if (node !== undefined) nodes.set(next, node);
    for (const name of cache.children(next)) paths.push(`${next}/${name}`);
  }
  return contextState(path, nodes);
}
