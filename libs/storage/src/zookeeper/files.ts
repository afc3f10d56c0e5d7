import type { Disk } from '@quorate/host';
import { epochOf } from '@quorate/protocol';
import { readFile } from 'node:fs/promises';
import { posix } from 'node:path';
import { DamageError, unlessMissing } from '../errors';
import { readZooKeeperLog } from './log-reader';

const NAME = /^(log|snapshot)\.([\da-f]+)(\.gz|\.snappy)?$/;

/** A member's directories, as zoo.cfg names them. */
export interface DataDirs {
  readonly dataDir: string;
  /** Only ZooKeeper writes there. */
  readonly dataLogDir?: string;
}

export interface ZooKeeperFile {
  readonly path: string;
  /** A log's first, or the last that was applied when a snapshot began. */
  readonly zxid: number;
}

export interface ZooKeeperFiles {
  /** Each by rising zxid. */
  readonly snapshots: readonly ZooKeeperFile[];
  readonly logs: readonly ZooKeeperFile[];
  /** The `version-2` directories that hold any of them. */
  readonly directories: readonly string[];
}

/** How far a member has come. ZooKeeper's election ranks members by these two, in this order. */
export interface ZooKeeperPosition {
  readonly epoch: number;
  readonly zxid: number;
}

export async function findZooKeeperFiles(disk: Disk, { dataDir, dataLogDir }: DataDirs): Promise<ZooKeeperFiles> {
  const found = { snapshot: [] as ZooKeeperFile[], log: [] as ZooKeeperFile[] };
  const directories = new Set<string>();
  for (const directory of new Set([dataDir, dataLogDir || dataDir].map((path) => posix.join(path, 'version-2')))) {
    if (!(await unlessMissing(disk.list(posix.dirname(directory))))?.includes('version-2')) continue;
    for (const name of await disk.list(directory)) {
      const [, kind, digits] = NAME.exec(name) ?? [];
      if (kind !== 'log' && kind !== 'snapshot') continue;
      found[kind].push({ path: posix.join(directory, name), zxid: parseInt(digits, 16) });
      directories.add(directory);
    }
  }
  const byZxid = (a: ZooKeeperFile, b: ZooKeeperFile): number => a.zxid - b.zxid;
  return { snapshots: found.snapshot.sort(byZxid), logs: found.log.sort(byZxid), directories: [...directories] };
}

/** Reads only the newest log. The zxid is 0 if nothing was ever written. */
export async function readZooKeeperPosition(files: ZooKeeperFiles): Promise<ZooKeeperPosition> {
  let logged = 0;
  for (let index = files.logs.length - 1; index >= 0 && logged === 0; index--) {
    await readZooKeeperLog(files.logs[index].path, (zxid) => (logged = Math.max(logged, zxid)));
  }
  const zxid = Math.max(logged, files.snapshots.at(-1)?.zxid ?? 0);
  const epochs = await Promise.all(files.directories.map((path) => readEpoch(posix.join(path, 'currentEpoch'))));
  return { epoch: Math.max(epochOf(zxid), ...epochs), zxid };
}

/** A standalone server has no such file. */
async function readEpoch(path: string): Promise<number> {
  const text = ((await unlessMissing(readFile(path, 'utf8'))) ?? '0').trim();
  if (!/^\d+$/.test(text)) throw new DamageError(`${path} is damaged: it does not hold a number`);
  return Number(text);
}
