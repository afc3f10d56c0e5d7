import { existsSync, readFileSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import os from 'node:os';
import { posix } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import type { Described } from './described';

/** Clients choose their features by the leading digits, so they name the ZooKeeper whose protocol this is. */
export const VERSION = `3.9.4-quorate, built on Node.js ${process.versions.node}`;

const LIMITS_PATH = '/proc/self/limits';

export function environment(): Record<string, string> {
  const heap = getHeapStatistics();
  const megabytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20)}MB`;
  return {
    'zookeeper.version': VERSION,
    'host.name': os.hostname(),
    'node.version': process.versions.node,
    'os.name': os.type(),
    'os.arch': os.machine(),
    'os.version': os.release(),
    'user.name': process.env.USER ?? '?',
    'user.home': process.env.HOME ?? '?',
    'user.dir': process.cwd(),
    'os.memory.free': megabytes(heap.total_heap_size - heap.used_heap_size),
    'os.memory.max': megabytes(heap.heap_size_limit),
    'os.memory.total': megabytes(heap.total_heap_size),
  };
}

export interface FileDescriptors {
  readonly open: number;
  readonly max: number;
}

/** How many files this process may have open. Null on a system without /proc. */
export function descriptorLimit(): number | null {
  const limits = existsSync(LIMITS_PATH) ? readFileSync(LIMITS_PATH, 'latin1') : '';
  return Number(/^Max open files\s+(\d+)/m.exec(limits)?.[1]) || null;
}

/** Null on a system without /proc. */
export function fileDescriptors(): Promise<FileDescriptors | null> {
  return readdir('/proc/self/fd')
    .then((open) => ({ open: open.length, max: descriptorLimit() ?? -1 }))
    .catch(() => null);
}

/** The folder that holds both the snapshots and the logs, and their size. */
export async function storedFiles({ host: { disk }, clients }: Described): Promise<{ path: string; bytes: number }> {
  const path = posix.join(clients.settings.dataDir, 'quorate');
  let bytes = 0;
  // Never the lock file: closing any descriptor of it would give up the lock.
  for (const name of (await disk.list(path)).filter((one) => /^(log|snapshot)\.\d+$/.test(one))) {
    // It may have been purged since the listing.
    const file = await disk.open(posix.join(path, name)).catch(() => null);
    try {
      bytes += (await file?.size()) ?? 0;
    } finally {
      await file?.close();
    }
  }
  return { path, bytes };
}
