import { epochOf } from '@quorate/protocol';
import { DamageError, memberPath, readRunningMember, unlessMissing } from '@quorate/storage';
import type { DataTree } from '@quorate/tree';
import { randomUUID } from 'node:crypto';
import { resolveSettings } from '../config/options';
import { ReplicatedState } from '../replicated-state';
import { endSessions, host, type Image, imageOf, TransferError } from './image';

const ATTEMPTS = 4;

export interface BackupOptions {
  /** Of a member that is running. */
  readonly dataDir: string;
  /** Sends a `sync` of this path to that member's ensemble, and resolves with the reply. */
  readonly sync: (path: string) => Promise<void>;
}

/**
 * Reads a running member's files, up to a point after every write that was acknowledged before the call. A sync is a
 * transaction here, so finding ours among the committed ones proves that, and that the files are that ensemble's.
 */
export async function backUp({ dataDir, sync }: BackupOptions): Promise<Image> {
  if ((await unlessMissing(host.disk.list(memberPath(dataDir)))) === null) {
    throw new TransferError(`${dataDir} holds no Quorate data. Run this beside a member, and give its zoo.cfg.`);
  }
  // Each attempt uses the same mark, so that a member whose disk lags still gets there.
  const mark = `/backup-${randomUUID()}`;
  for (let attempt = 1; attempt <= ATTEMPTS; attempt++) {
    // A log learns that an entry is committed from the entry after it.
    await sync(mark);
    await sync(mark);
    const tree = await readPast(Buffer.from(mark), dataDir);
    if (tree === null) continue;
    endSessions(tree);
    return imageOf(tree, epochOf(tree.zxid));
  }
  throw new TransferError(
    `The files in ${dataDir} do not keep up with the ensemble. Check that their member is running and has ` +
      'a leader, and that the address is one of its own ensemble.',
  );
}

/** Null if the mark is not in the logs: it is not written yet, or a snapshot has just swallowed it. */
async function readPast(mark: Buffer, dataDir: string): Promise<DataTree | null> {
  let found = false;
  const onApplied = (_zxid: number, _digest: number, txn: Buffer): void => void (found ||= txn.includes(mark));
  const state = new ReplicatedState(resolveSettings({ dataDir, onApplied }), host.random);
  try {
    await unlessMissing(readRunningMember(host, dataDir, state));
  } catch (error) {
    if (!(error instanceof DamageError)) throw error;
    throw new TransferError(`${error.message}. Take the backup beside another member.`, { cause: error });
  }
  return found ? state.tree : null;
}
