import { readdir, readFile } from 'node:fs/promises';
import os from 'node:os';
import { posix } from 'node:path';
import { getHeapStatistics } from 'node:v8';
import type { Described } from './described';

/** Clients choose their features by the leading digits, so they name the ZooKeeper whose protocol this is. */
export const VERSION = `3.9.4-quorate, built on Node.js ${process.versions.node}`;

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

/** Null on a system without /proc. */
export async function fileDescriptors(): Promise<FileDescriptors | null> {
  try {
    const [open, limits] = await Promise.all([readdir('/proc/self/fd'), readFile('/proc/self/limits', 'latin1')]);
    return { open: open.length, max: Number(/^Max open files\s+(\d+)/m.exec(limits)?.[1] ?? -1) };
  } catch {
    return null;
  }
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
