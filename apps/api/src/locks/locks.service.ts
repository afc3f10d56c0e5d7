import { Injectable } from '@nestjs/common';
import { childPath, hex, parentPath, type Client } from '@quorate/client';
import type { Contender, Lock, LockReport } from '@quorate/contract';
import { CONFIG_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { shorten } from '../http/api-problem';
import { ignoring } from '../platform/private-nodes';
import { TreeReader } from '../znodes/tree-reader';
import { dataOf, isPrivate, SERVER_ROOT } from '../znodes/znode-shapes';

const MAX_LOCKS = 1000;
const MAX_CONTENDERS = 100;

/** Large, and no place for a lock. They are searched only if asked for by their path. */
const PASSED_OVER = [SERVICES_ROOT, CONFIG_ROOT, SERVER_ROOT];

/** What Curator, kazoo, Quorate's client and ZooKeeper's own recipes put before the sequence number. */
const MARKS: Record<string, [Contender['mode'], Lock['kind']]> = {
  'lock-': ['exclusive', 'lock'],
  __lock__: ['exclusive', 'lock'],
  __WRIT__: ['write', 'read-write-lock'],
  __READ__: ['read', 'read-write-lock'],
  __rlock__: ['read', 'read-write-lock'],
  'lease-': ['lease', 'semaphore'],
  'latch-': ['exclusive', 'election'],
  n_: ['exclusive', 'election'],
};
const CONTENDER = new RegExp(`(${Object.keys(MARKS).join('|')})(\\d{10})$`);

@Injectable()
export class LocksService {
  constructor(private readonly reader: TreeReader) {}

  async find(root: string): Promise<LockReport> {
    const { found, ...result } = await this.reader.collect<Lock>(root, MAX_LOCKS, (locks, client) => ({
      enter: (path) => !isPrivate(path) && (path === root || !PASSED_OVER.includes(path)),
      async choose(path, names) {
        const lock = await readLock(client, path, names);
        if (lock) locks.push(lock);
        return lock ? names.filter((name) => !CONTENDER.test(name)) : names;
      },
    }));
    return { locks: found.sort((a, b) => (a.path < b.path ? -1 : 1)), ...result };
  }
}

async function readLock(client: Client, path: string, names: string[]): Promise<Lock | undefined> {
  const line = names
    .flatMap((name) => {
      const [, mark, sequence] = CONTENDER.exec(name) ?? [];
      return mark ? [{ name, sequence: Number(sequence), mode: MARKS[mark][0], kind: MARKS[mark][1] }] : [];
    })
    .sort((a, b) => a.sequence - b.sequence);
  const shown = line.slice(0, MAX_CONTENDERS);
  const nodes = await Promise.all(
    shown.map(({ name }) => client.getData(childPath(path, name)).catch(ignoring('NoNode'))),
  );
  const contenders: Contender[] = [];
  for (const [index, { name, mode }] of shown.entries()) {
    const node = nodes[index];
    if (!node || node.stat.ephemeralOwner === 0n) continue;
    contenders.push({
      id: name,
      mode,
      holds: mode === 'lease' || contenders.every((ahead) => mode === 'read' && ahead.mode === 'read'),
      label: shorten(dataOf(node.data).value),
      sessionId: hex(node.stat.ephemeralOwner),
      since: new Date(node.stat.ctime).toISOString(),
    });
  }
  const last = contenders.at(-1);
  if (!last) return undefined;
  if (last.mode === 'lease' && shown.length === line.length) last.holds = !(await awaitsLease(client, path, last));
  const kind = line.some(({ mode }) => mode === 'read') ? 'read-write-lock' : line[0].kind;
  return { id: path, path, kind, contenderCount: line.length - shown.length + contenders.length, contenders };
}

/** Curator's semaphore creates a lease first, and then waits for room while it holds the mutex beside the leases. */
async function awaitsLease(client: Client, leasesPath: string, { sessionId }: Contender): Promise<boolean> {
  const path = childPath(parentPath(leasesPath), 'locks');
  const names = (await client.getChildren(path).catch(ignoring('NoNode', 'NoAuth'))) ?? [];
  const mutex = await readLock(
    client,
    path,
    names.filter((name) => name.includes('lock-')),
  );
  return mutex?.contenders[0].sessionId === sessionId;
}
