import type { Host } from '@quorate/host';
import { posix } from 'node:path';
import { BlockReader, MAGIC } from './blocks';
import { Directory } from './directory';
import { blaming, DamageError } from './errors';
import { openToRead } from './read-only';
import type { SnapshotLoader } from './recovery';
import type { ChunkSource } from './storage';
import type { ZooKeeperPosition } from './zookeeper/files';

/** An archive is a file of blocks like any other: this mark and the manifest as JSON, and then a snapshot's chunks. */
const MARK = Buffer.from('archive\n');

export interface Manifest {
  /** Random. The members that are restored from this archive derive their cluster id from it. */
  readonly id: string;
  readonly createdAt: string;
  /** The last epoch that its source is known to have reached. */
  readonly epoch: number;
  /** Set if the source was Apache ZooKeeper. */
  readonly zooKeeper?: ZooKeeperPosition;
}

/** The file gets its name once it is whole and durable. Returns its size. */
export async function writeArchive(host: Host, path: string, manifest: Manifest, source: ChunkSource): Promise<number> {
  const name = posix.basename(path);
  const draft = await new Directory(host, posix.dirname(path)).draft(`${name}.${manifest.id}`);
  try {
    await draft.add(Buffer.concat([MARK, Buffer.from(JSON.stringify(manifest))]));
    await draft.addAll(source);
  } catch (error) {
    await draft.discard();
    throw error;
  }
  await draft.publish(name);
  return draft.size;
}

/** Throws a {@link DamageError} unless the file is an archive, and every byte of it is sound. */
export async function readArchive(path: string, loader: SnapshotLoader): Promise<Manifest> {
  const file = await openToRead(path);
  const foreign = new DamageError(`${path} was not written by "quorate backup" or "quorate import-zookeeper"`);
  try {
    if (!(await file.read(0, MAGIC.length)).equals(MAGIC)) throw foreign;
    const reader = await BlockReader.open(file, path);
    const first = await reader.next();
    if (first !== null && !first.subarray(0, MARK.length).equals(MARK)) throw foreign;
    await blaming(path, () => reader.forEach((chunk) => loader.add(chunk)));
    if (first === null || reader.position !== reader.size) {
      throw new DamageError(`${path} is damaged or cut short after byte ${Math.min(reader.position, reader.size)}`);
    }
    await blaming(path, () => loader.finish());
    return JSON.parse(first.toString('utf8', MARK.length)) as Manifest;
  } finally {
    await file.close();
  }
}
