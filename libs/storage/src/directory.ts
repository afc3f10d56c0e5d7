import type { Disk, File, Host } from '@quorate/host';
import { Writer } from '@quorate/protocol';
import { posix } from 'node:path';
import { beginBlock, BlockReader, encodeFileHeader, FILE_HEADER_BYTES, finishBlock } from './blocks';
import { blaming } from './errors';

const DRAFT_SUFFIX = '.tmp';
/** Syncing as it goes keeps a large file from holding up the log's fsyncs all at once. */
const SYNC_EVERY_BYTES = 2 << 20;

/** In the data directory: a member's files, and those that are about to replace them. */
export const MEMBER_DIRECTORY = 'quorate';
export const STAGING_DIRECTORY = 'quorate.new';

export type FileKind = 'log' | 'snapshot';

export function memberPath(dataDir: string): string {
  return posix.join(dataDir, MEMBER_DIRECTORY);
}

/** A file that gets its real name only once all of it is durable. */
export class Draft {
  size = FILE_HEADER_BYTES;
  private syncedSize = 0;
  private readonly out = new Writer();

  constructor(
    private readonly directory: Directory,
    private readonly file: File,
    private readonly path: string,
    readonly salt: number,
  ) {}

  /** One call at a time. */
  async add(payload: Buffer): Promise<void> {
    this.out.clear();
    const block = finishBlock(beginBlock(this.out).raw(payload), this.salt, this.size);
    await this.file.write(this.size, block);
    this.size += block.length;
    if (this.size - this.syncedSize < SYNC_EVERY_BYTES) return;
    await this.file.sync();
    this.syncedSize = this.size;
  }

  async addAll(source: { next(): Buffer | null }): Promise<void> {
    for (let chunk = source.next(); chunk !== null; chunk = source.next()) await this.add(chunk);
  }

  async publish(name: string): Promise<void> {
    const { disk, path } = this.directory;
    await this.file.sync();
    await this.file.close();
    await disk.rename(this.path, this.directory.pathOf(name));
    await disk.syncDirectory(path);
  }

  async discard(): Promise<void> {
    await this.file.close();
    await this.directory.disk.remove(this.path);
  }
}

/**
 * The server's files. `log.N` starts at the state that `snapshot.N` holds, and `log.1` at the empty tree, so any
 * snapshot and the logs from its number on make the whole state.
 */
export class Directory {
  readonly disk: Disk;
  private drafts = 0;

  constructor(
    private readonly host: Host,
    readonly path: string,
  ) {
    this.disk = host.disk;
  }

  pathOf(name: string): string {
    return posix.join(this.path, name);
  }

  /** The numbers of the files of one kind, rising. */
  async generations(kind: FileKind): Promise<number[]> {
    const pattern = new RegExp(`^${kind}\\.[1-9]\\d*$`);
    const names = (await this.disk.list(this.path)).filter((name) => pattern.test(name));
    return names.map((name) => Number(name.slice(kind.length + 1))).sort((a, b) => a - b);
  }

  async draft(name = String(++this.drafts)): Promise<Draft> {
    const path = this.pathOf(name + DRAFT_SUFFIX);
    // Never 0, which is what unwritten space reads as.
    const salt = this.host.random.bytes(4).readInt32BE() | 1;
    const file = await this.disk.create(path);
    await file.write(0, encodeFileHeader(salt));
    return new Draft(this, file, path, salt);
  }

  async read(name: string, onBlock: (payload: Buffer) => void): Promise<BlockReader> {
    const file = await this.disk.open(this.pathOf(name));
    try {
      const reader = await BlockReader.open(file, this.pathOf(name));
      await blaming(reader.path, () => reader.forEach(onBlock));
      return reader;
    } finally {
      await file.close();
    }
  }

  async removeDrafts(): Promise<void> {
    for (const name of await this.disk.list(this.path)) {
      if (name.endsWith(DRAFT_SUFFIX)) await this.disk.remove(this.pathOf(name));
    }
  }

  async remove(kind: FileKind, matches: (generation: number) => boolean): Promise<void> {
    for (const generation of await this.generations(kind)) {
      if (matches(generation)) await this.disk.remove(this.pathOf(`${kind}.${generation}`));
    }
  }

  /** Keeps the newest snapshot, the one before it in case that is damaged, and the logs that they need. */
  async purge(): Promise<void> {
    const oldest = (await this.generations('snapshot')).at(-2) ?? 0;
    await this.remove('snapshot', (generation) => generation < oldest);
    await this.remove('log', (generation) => generation < oldest);
  }
}
