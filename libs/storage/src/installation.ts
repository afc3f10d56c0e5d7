import type { Host } from '@quorate/host';
import { chown, rm, stat } from 'node:fs/promises';
import { posix } from 'node:path';
import { Directory, MEMBER_DIRECTORY, memberPath, STAGING_DIRECTORY } from './directory';
import { DamageError, UnusableDirectoryError } from './errors';
import { LogFile } from './log-file';
import type { Checkpoint } from './log-records';
import { NEW_MEMBER, readState, writeState } from './state-file';
import type { ChunkSource } from './storage';
import { writeImportMark } from './zookeeper/guard';

/** Not 1, because `log.1` without a snapshot is taken to start at the empty tree. */
const GENERATION = 2;

export interface InstalledState extends Checkpoint {
  readonly clusterId: number;
  readonly snapshot: ChunkSource;
  /** The last zxid of the ZooKeeper files in this member's directories, if it has any. */
  readonly zooKeeperZxid: number | null;
}

/** What a directory holds before a state is installed there. */
export interface Occupant {
  /** The last that it has promised, or 0 if that cannot be read. */
  readonly epoch: number;
}

/**
 * Makes a stopped member hold this state, unless `approve` throws. The member has promised nothing yet, so like an empty
 * one it abstains once it hears that the ensemble has gone on. Returns where its former files are kept, if it had any.
 */
export async function install(
  host: Host,
  dataDir: string,
  state: InstalledState,
  approve: (occupant: Occupant) => void,
): Promise<string | null> {
  const { disk } = host;
  const current = new Directory(host, memberPath(dataDir));
  await disk.makeDirectory(dataDir);
  const exists = (await disk.list(dataDir)).includes(MEMBER_DIRECTORY);
  const unlock = exists ? await disk.lock(current.pathOf('lock')) : undefined;
  if (unlock === null) throw new UnusableDirectoryError(`A server is running on ${dataDir}. Stop it first.`);
  try {
    const occupant = exists ? await occupantOf(current) : null;
    if (occupant !== null) approve(occupant);
    const staging = new Directory(host, posix.join(dataDir, STAGING_DIRECTORY));
    await stage(staging, state);
    await giveToOwnerOf(dataDir, staging);
    const aside = `${current.path}.replaced-${new Date(host.clock.wallMs()).toISOString().replace(/[-:]/g, '')}`;
    if (occupant !== null) await disk.rename(current.path, aside);
    else await rm(current.path, { recursive: true, force: true });
    await disk.rename(staging.path, current.path);
    await disk.syncDirectory(dataDir);
    return occupant === null ? null : aside;
  } finally {
    unlock?.();
  }
}

async function occupantOf(directory: Directory): Promise<Occupant | null> {
  if ((await directory.disk.list(directory.path)).every((name) => name === 'lock')) return null;
  try {
    return { epoch: (await readState(directory))?.member.acceptedEpoch ?? 0 };
  } catch (error) {
    if (error instanceof DamageError || error instanceof UnusableDirectoryError) return { epoch: 0 };
    throw error;
  }
}

async function stage(directory: Directory, state: InstalledState): Promise<void> {
  await rm(directory.path, { recursive: true, force: true });
  await directory.disk.makeDirectory(directory.path);
  const draft = await directory.draft();
  await draft.addAll(state.snapshot);
  await draft.publish(`snapshot.${GENERATION}`);
  await (await LogFile.create(directory, GENERATION, { ...state, unapplied: [] })).close();
  await writeState(directory, { member: { ...NEW_MEMBER, clusterId: state.clusterId }, generation: GENERATION });
  if (state.zooKeeperZxid !== null) await writeImportMark(directory, state.zooKeeperZxid);
}

/** Under sudo, the files would otherwise be closed to the user that runs the server. */
async function giveToOwnerOf(dataDir: string, directory: Directory): Promise<void> {
  if (process.getuid?.() !== 0) return;
  const { uid, gid } = await stat(dataDir);
  for (const name of ['.', ...(await directory.disk.list(directory.path))]) {
    await chown(directory.pathOf(name), uid, gid);
  }
}
