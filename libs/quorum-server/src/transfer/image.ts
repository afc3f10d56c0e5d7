import { type Host, nodeClock, nodeDisk, nodeNetwork, nodeRandom } from '@quorate/host';
import { NO_BYTES, Span } from '@quorate/protocol';
import { type Manifest, readArchive, unlessMissing, writeArchive, type ZooKeeperPosition } from '@quorate/storage';
import { type DataTree, SnapshotDecoder, SnapshotEncoder } from '@quorate/tree';
import { randomUUID } from 'node:crypto';
import { lstat, stat } from 'node:fs/promises';
import { dirname } from 'node:path';

const MEMBER_LIST = Span.of('/zookeeper/config');

export const host: Host = { clock: nodeClock, random: nodeRandom, network: nodeNetwork, disk: nodeDisk };

/** An import, a backup or a restore was refused. The message is one line, with the cause and the cure. */
export class TransferError extends Error {
  override readonly name = 'TransferError';
}

/** A whole tree, on its way from one ensemble to another. Backups and imports both make one. */
export interface Image {
  readonly manifest: Manifest;
  readonly tree: DataTree;
}

export function newHashSeed(): number {
  return host.random.bytes(4).readInt32BE();
}

/** Empties the stored member list, which would outrank the zoo.cfg of the ensemble that the image goes to. */
export function imageOf(tree: DataTree, epoch: number, zooKeeper?: ZooKeeperPosition): Image {
  tree.timeMs = host.clock.wallMs();
  if (tree.config !== '') tree.setData(tree.existing(MEMBER_LIST), Span.of(NO_BYTES));
  return { tree, manifest: { id: randomUUID(), createdAt: new Date(tree.timeMs).toISOString(), epoch, zooKeeper } };
}

/** A session that resumed on an earlier state could believe in a lock that it no longer holds, or hold one unawares. */
export function endSessions(tree: DataTree): void {
  for (const { key } of [...tree.sessions.all()]) tree.closeSession(key);
}

/** For asking before the slow part. */
export async function checkOutput(path: string): Promise<void> {
  if ((await unlessMissing(lstat(path))) !== null) throw new TransferError(`${path} exists. Give a new file's name.`);
  if ((await unlessMissing(stat(dirname(path)))) === null) {
    throw new TransferError(`The directory ${dirname(path)} does not exist. Create it, or choose another.`);
  }
}

/** Returns the file's size. */
export async function saveImage({ manifest, tree }: Image, path: string): Promise<number> {
  await checkOutput(path);
  return writeArchive(host, path, manifest, new SnapshotEncoder(tree));
}

/** Checks every byte, and the tree's digest. */
export async function loadImage(path: string): Promise<Image> {
  const decoder = new SnapshotDecoder(newHashSeed());
  let tree!: DataTree;
  const manifest = await readArchive(path, {
    add: (chunk) => decoder.add(chunk),
    finish: () => (tree = decoder.finish()),
  });
  return { manifest, tree };
}
