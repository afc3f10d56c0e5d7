import { hex, zxidOf } from '@quorate/protocol';
import {
  DamageError,
  type DataDirs,
  findZooKeeperFiles,
  install,
  type Manifest,
  readZooKeeperPosition,
} from '@quorate/storage';
import { SnapshotEncoder } from '@quorate/tree';
import { createHash } from 'node:crypto';
import { endSessions, host, type Image, TransferError } from './image';

/**
 * The source may have gone through more elections since the image was made. Servers refuse a client that has seen a
 * later zxid than theirs, and locks use zxids as fencing tokens, so the restored ensemble starts well past them.
 */
const EPOCH_GAP = 1000;
/** Half of the epochs in which a zxid stays exact. */
const MAX_EPOCH = 1 << 20;

export interface RestoreOptions extends DataDirs {
  /** Moves aside what the directory holds. */
  readonly replace?: boolean;
  /** The epoch to start after. It must be the same on every member. */
  readonly epoch?: number;
}

export interface Restored {
  readonly epoch: number;
  /** The same on all members that were restored alike. */
  readonly clusterId: number;
  /** Where the directory's former files are now. */
  readonly movedTo: string | null;
}

/**
 * Makes a stopped member hold the image, which this uses up. Members that get the same image and epoch hold the same
 * state under the same new cluster id, and do not count any member that still holds other data.
 */
export async function restore({ manifest, tree }: Image, options: RestoreOptions): Promise<Restored> {
  const { dataDir, replace, epoch = manifest.epoch + EPOCH_GAP } = options;
  if (!Number.isInteger(epoch) || epoch <= manifest.epoch || epoch > MAX_EPOCH) {
    throw new TransferError(`The epoch ${epoch} is out of range. Give one from ${manifest.epoch + 1} to ${MAX_EPOCH}.`);
  }
  const zooKeeperZxid = await checkZooKeeperData(manifest, options);
  tree.zxid = zxidOf(epoch, 0);
  // Another epoch means that an ensemble has run since the image was made, and its sessions with it.
  if (epoch !== manifest.epoch + EPOCH_GAP) endSessions(tree);
  const clusterId = createHash('sha256').update(`${manifest.id} ${epoch}`).digest().readUIntBE(0, 6) + 1;
  const state = { zxid: tree.zxid, digest: tree.digest, clusterId, snapshot: new SnapshotEncoder(tree), zooKeeperZxid };
  const movedTo = await install(host, dataDir, state, (occupant) => {
    if (!replace) throw new TransferError(`${dataDir} already holds Quorate's data. Add --replace to move it aside.`);
    if (occupant.epoch <= epoch) return;
    throw new TransferError(
      `${dataDir} has reached epoch ${occupant.epoch}, so its clients would be ahead of a restore at epoch ${epoch}. ` +
        `Add --epoch ${occupant.epoch + EPOCH_GAP}, the same on every member.`,
    );
  });
  return { epoch, clusterId, movedTo };
}

/**
 * A majority of ZooKeeper's members holds every committed write. So if each member accepts only an image that ranks
 * at least as high as its own files, no quorum can form around an image that lacks one.
 */
async function checkZooKeeperData({ zooKeeper: source }: Manifest, options: RestoreOptions): Promise<number | null> {
  const files = await findZooKeeperFiles(host.disk, options);
  if (files.directories.length === 0) return null;
  const where = files.directories.join(' and ');
  const own = await readZooKeeperPosition(files).catch((error: Error) => {
    if (!(error instanceof DamageError)) throw error;
    throw new TransferError(`${error.message}. If no write was on this member alone, move ${where} away.`);
  });
  if (source === undefined) {
    if (options.replace) return own.zxid;
    throw new TransferError(`${where} holds Apache ZooKeeper's data. Add --replace to serve the backup instead.`);
  }
  if (own.zxid === source.zxid || (own.epoch - source.epoch || own.zxid - source.zxid) < 0) return own.zxid;
  throw new TransferError(
    `ZooKeeper's data in ${where} (epoch ${own.epoch}, zxid ${hex(own.zxid)}) is later than what was imported ` +
      `(epoch ${source.epoch}, zxid ${hex(source.zxid)}). Import from this member, and restore that file on every member.`,
  );
}
