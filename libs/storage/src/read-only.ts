import type { File, Host } from '@quorate/host';
import { access, open } from 'node:fs/promises';
import { BlockReader } from './blocks';
import { Directory, memberPath } from './directory';
import { blaming } from './errors';
import { replayBlock } from './log-records';
import type { Replay } from './recovery';

type ReadableFile = Pick<File, 'size' | 'read' | 'close'>;

/** Unlike the host's disk, it needs no right to write. */
export async function openToRead(path: string): Promise<ReadableFile> {
  const handle = await open(path, 'r');
  return {
    size: async () => (await handle.stat()).size,
    async read(position, length) {
      const { buffer, bytesRead } = await handle.read(Buffer.allocUnsafe(length), 0, length, position);
      return buffer.subarray(0, bytesRead);
    },
    close: () => handle.close(),
  };
}

/**
 * Replays what a member has logged as committed, without its lock and without changing a byte. A running member only
 * appends, and the files are all opened first, so a small one that it purges meanwhile stays readable. If a purge does
 * get in the way, this rejects with ENOENT, and may be tried again.
 */
export async function readRunningMember(host: Host, dataDir: string, replay: Replay): Promise<void> {
  const directory = new Directory(host, memberPath(dataDir));
  const snapshots = await directory.generations('snapshot');
  const logs = await directory.generations('log');
  const snapshot = snapshots.findLast((generation) => logs.includes(generation));
  const first = snapshot ?? 1;
  const names = Array.from({ length: (logs.at(-1) ?? 1) - first + 1 }, (_, index) => `log.${first + index}`);
  if (snapshot !== undefined) names.unshift(`snapshot.${snapshot}`);
  const files: ReadableFile[] = [];
  const readers: BlockReader[] = [];
  try {
    for (const name of names) {
      files.push(await openToRead(directory.pathOf(name)));
      readers.push(await BlockReader.open(files.at(-1)!, directory.pathOf(name)));
    }
    if (snapshot !== undefined) {
      const [reader, loader] = [readers.shift()!, replay.loadSnapshot()];
      await blaming(reader.path, () => reader.forEach((chunk) => loader.add(chunk)).then(() => loader.finish()));
    }
    for (const reader of readers) await blaming(reader.path, () => reader.forEach((one) => replayBlock(one, replay)));
  } catch (error) {
    // A large file shrinks as it is purged, which is no damage. The first one goes first.
    await access(directory.pathOf(names[0]));
    throw error;
  } finally {
    await Promise.all(files.map((file) => file.close()));
  }
}
