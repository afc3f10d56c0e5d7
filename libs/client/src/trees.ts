import { childPath, parentPath } from '@quorate/protocol';
import type { Client } from './client';
import { ClientError, hasCode } from './errors';
import type { CreateOptions, NodeData } from './operations';

/** What a read finds at a path. `denied` means that the znode's ACL does not let this client read it. */
export type Finding = NodeData | 'missing' | 'denied';

const MAX_READ_ATTEMPTS = 20;

function explain(error: unknown): 'missing' | 'denied' {
  if (hasCode(error, 'NoNode')) return 'missing';
  if (hasCode(error, 'NoAuth')) return 'denied';
  throw error;
}

export function find(client: Client, path: string): Promise<Finding> {
  return client.getData(path).catch(explain);
}

/** Reads a subtree down to `depth` levels below `path`, pipelined. What it finds need not be of one instant. */
export async function walk(
  client: Client,
  path: string,
  depth: number,
  found: Map<string, Finding>,
  include: (path: string) => boolean = () => true,
): Promise<void> {
  const finding = await find(client, path);
  found.set(path, finding);
  if (typeof finding === 'string' || finding.stat.numChildren === 0 || depth === 0) return;
  const names = await client.getChildren(path).catch(explain);
  if (typeof names === 'string') return void found.set(path, names);
  const children = names.map((name) => childPath(path, name)).filter(include);
  await Promise.all(children.map((child) => walk(client, child, depth - 1, found, include)));
}

/**
 * A whole subtree as it was at one instant, by path, parents first; empty if the root is missing. It reads the
 * znodes and then checks that none has changed, so unlike a multiRead it has no size limit.
 */
export async function readTree(client: Client, root: string): Promise<Map<string, NodeData>> {
  for (let attempt = 0; attempt < MAX_READ_ATTEMPTS; attempt++) {
    const found = new Map<string, Finding>();
    await walk(client, root, Infinity, found);
    if (found.size === 1 && found.get(root) === 'missing') return new Map();
    const unchanged = await Promise.all([...found].map(([path, finding]) => isUnchanged(client, path, finding)));
    if (unchanged.every(Boolean)) return found as Map<string, NodeData>;
  }
  throw new ClientError('OperationTimeout', `${root} changed during each of ${MAX_READ_ATTEMPTS} reads`, {
    path: root,
  });
}

export function deniedError(path: string): ClientError {
  return new ClientError('NoAuth', `The ACL of ${path} does not let this client read it (NoAuth)`, { path });
}

async function isUnchanged(client: Client, path: string, finding: Finding): Promise<boolean> {
  if (finding === 'denied') throw deniedError(path);
  if (finding === 'missing') return false;
  const stat = await client.exists(path);
  return stat?.mzxid === finding.stat.mzxid && stat.pzxid === finding.stat.pzxid;
}

/** Creates a znode and its missing ancestors, all empty and with these options. Existing ones are left alone. */
export async function ensurePath(
  client: Client,
  path: string,
  options: Pick<CreateOptions, 'acl' | 'container'> = {},
): Promise<void> {
  // Asked first, because a create needs a permission on the parent even if the znode exists.
  if ((await client.exists(path).catch(explain)) !== null) return;
  if (path !== '/') await ensurePath(client, parentPath(path), options);
  try {
    await client.create(path, '', options);
  } catch (error) {
    // An empty container above it may have been removed meanwhile.
    if (hasCode(error, 'NoNode') && path !== '/') await ensurePath(client, path, options);
    else if (!hasCode(error, 'NodeExists')) throw error;
  }
}

/** Deletes a znode, if it exists, with its descendants. It is not atomic. */
export async function deleteTree(client: Client, path: string): Promise<void> {
  try {
    const names = await client.getChildren(path);
    await Promise.all(names.map((name) => deleteTree(client, childPath(path, name))));
    await client.delete(path);
  } catch (error) {
    if (!hasCode(error, 'NoNode')) throw error;
  }
}
