import { childPath, type Client, ClientError, hasCode, type Stat } from '@quorate/client';
import { isUtf8 } from 'node:buffer';
import { note, print } from '../outcome';
import { untilSignalled } from '../signals';
import { safeLine, safeText, table } from '../terminal';
import { describeStat, permissionLetters } from './notation';
import { type ConnectionFlags, inSession, withoutLastSlash } from './session';

export interface ListFlags extends ConnectionFlags {
  long?: boolean;
}

export interface WatchFlags extends ConnectionFlags {
  recursive?: boolean;
  count?: number;
}

/** Null for a child that has gone since the listing, or that is closed to this client. */
function statOfChild(client: Client, path: string): Promise<Stat | null> {
  return client.exists(path).catch((error) => {
    if (hasCode(error, 'NoAuth')) return null;
    throw error;
  });
}

export function list(typedPath: string, flags: ListFlags): Promise<void> {
  const path = withoutLastSlash(typedPath);
  return inSession(flags, async (client) => {
    const names = (await client.getChildren(path)).sort();
    if (!flags.long) return print(flags, names, process.stdout.isTTY ? names.map(safeLine) : names);
    const stats = await Promise.all(names.map((name) => statOfChild(client, childPath(path, name))));
    const children = stats.map((found, at) => ({ name: names[at], stat: found && describeStat(found) }));
    const columns = ['dataLength', 'numChildren', 'version', 'mtime', 'ephemeralOwner'] as const;
    const rows = children.map(({ name, stat }) => [...columns.map((column) => stat?.[column] ?? '-'), name]);
    print(flags, children, table([['BYTES', 'CHILDREN', 'VERSION', 'MODIFIED', 'OWNER', 'NAME'], ...rows]));
  });
}

export function get(typedPath: string, flags: ConnectionFlags): Promise<void> {
  const path = withoutLastSlash(typedPath);
  return inSession(flags, async (client) => {
    const { data, stat } = await client.getData(path);
    if (!flags.json && !process.stdout.isTTY) return void process.stdout.write(data);
    const encoding = isUtf8(data) ? 'utf8' : 'base64';
    const value = { path, data: data.toString(encoding), encoding, stat: describeStat(stat) };
    print(flags, value, data.length === 0 ? [] : [safeText(data).replace(/\n$/, '')]);
  });
}

export function stat(typedPath: string, flags: ConnectionFlags): Promise<void> {
  const path = withoutLastSlash(typedPath);
  return inSession(flags, async (client) => {
    const found = await client.exists(path);
    if (found === null) throw new ClientError('NoNode', `The znode ${path} does not exist (NoNode)`);
    const fields = describeStat(found);
    print(flags, fields, table(Object.entries(fields)));
  });
}

export function acl(path: string, flags: ConnectionFlags): Promise<void> {
  return inSession(flags, async (client) => {
    const { acl: stored } = await client.getAcl(withoutLastSlash(path));
    const entries = stored.map((entry) => ({ scheme: entry.scheme, id: entry.id, perms: permissionLetters(entry) }));
    print(
      flags,
      entries,
      entries.map(({ scheme, id, perms }) => safeLine(`${scheme}:${id}:${perms}`)),
    );
  });
}

export function watch(typedPath: string, flags: WatchFlags): Promise<void> {
  const path = withoutLastSlash(typedPath);
  const command = async (client: Client): Promise<void> => {
    let left = flags.count ?? Infinity;
    const { promise: finished, resolve: finish } = Promise.withResolvers<void>();
    const signalled = untilSignalled();
    // A server reports no change to a znode that the client may not read, and the watch would be silent for ever.
    await client.getChildren(path).catch((error) => hasCode(error, 'NoNode') || Promise.reject(error as Error));
    await client.watch(
      path,
      (event) => {
        if (left === 0) return;
        print(flags, { type: event.type, path: event.path }, [`${event.type} ${safeLine(event.path)}`]);
        if (--left === 0) finish();
      },
      flags,
    );
    note(`Watching ${path}.`);
    client.onStateChange((state) => state === 'suspended' && note('The connection is lost. Trying again.'));
    await Promise.race([finished, signalled]);
  };
  return inSession(flags, command, { renewSession: true });
}
