import { type Client, ClientError, deleteTree, ensurePath, parentPath, pathProblem } from '@quorate/client';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { note, print, reporting } from '../outcome';
import { untilSignalled } from '../signals';
import { safeLine } from '../terminal';
import { describeStat, parseAcl } from './notation';
import { type ConnectionFlags, inSession, openSession, using } from './session';

export interface VersionFlags extends ConnectionFlags {
  ifVersion?: number;
}

export interface SetFlags extends VersionFlags {
  file?: string;
}

export interface DeleteFlags extends VersionFlags {
  recursive?: boolean;
}

export interface CreateFlags extends ConnectionFlags {
  file?: string;
  ephemeral?: boolean;
  sequential?: boolean;
  container?: boolean;
  ttl?: number;
  parents?: boolean;
  acl?: string;
}

async function readData(text: string | undefined, file: string | undefined): Promise<Buffer | undefined> {
  if (text !== undefined && file !== undefined) throw new Error('Give the data or --file, not both.');
  if (file !== undefined) return file === '-' ? buffer(process.stdin) : readFile(file);
  // Node has already put this character in place of any bytes of an argument that are not UTF-8.
  if (text?.includes('\ufffd')) throw new Error('The data is not UTF-8 text. Give it with --file.');
  return text === undefined ? undefined : Buffer.from(text);
}

export function create(path: string, text: string | undefined, flags: CreateFlags): Promise<void> {
  return reporting(flags, async () => {
    const { ephemeral, sequential, container, ttl: ttlMs } = flags;
    const acl = flags.acl === undefined ? undefined : parseAcl([flags.acl]);
    const data = await readData(text, flags.file);
    await using(openSession(flags), async (client) => {
      // The create itself reports an invalid path, which should leave no parents behind.
      const isValid = pathProblem(sequential ? `${path}0` : path) === null;
      if (flags.parents && isValid) await ensurePath(client, parentPath(path), { acl });
      const released = ephemeral ? untilSignalled() : undefined;
      const created = await client.create(path, data, { ephemeral, sequential, container, ttlMs, acl });
      print(flags, { path: created.path, stat: describeStat(created.stat) }, [safeLine(created.path)]);
      if (released !== undefined) await hold(client, created.path, released);
    });
  });
}

async function hold(client: Client, path: string, released: Promise<unknown>): Promise<void> {
  note(`${path} is ephemeral, and lasts until this command ends. Press Ctrl-C to end it.`);
  const lost = new Promise<true>((resolve) => client.onStateChange((state) => state === 'closed' && resolve(true)));
  if ((await Promise.race([released, lost])) === true) {
    throw new ClientError('SessionExpired', `The session is lost, and ${path} with it (SessionExpired)`);
  }
}

export function set(path: string, text: string | undefined, flags: SetFlags): Promise<void> {
  return reporting(flags, async () => {
    const data = await readData(text, flags.file);
    if (data === undefined) throw new Error("Give the data, '' for none, or --file; --file - reads standard input.");
    await using(openSession(flags), async (client) => {
      const stat = await client.setData(path, data, { version: flags.ifVersion });
      print(flags, { path, stat: describeStat(stat) }, []);
    });
  });
}

export function remove(path: string, flags: DeleteFlags): Promise<void> {
  return inSession(flags, async (client) => {
    if (flags.recursive) {
      if (path === '/' || path === '/zookeeper') throw new Error(`${path} cannot be deleted. Name a znode below it.`);
      if ((await client.exists(path)) === null)
        throw new ClientError('NoNode', `The znode ${path} does not exist (NoNode)`);
      await deleteTree(client, path);
    } else {
      await client.delete(path, { version: flags.ifVersion });
    }
    print(flags, { path }, []);
  });
}

export function setAcl(path: string, entries: readonly string[], flags: VersionFlags): Promise<void> {
  return inSession(flags, async (client) => {
    const stat = await client.setAcl(path, parseAcl(entries), { version: flags.ifVersion });
    print(flags, { path, stat: describeStat(stat) }, []);
  });
}
