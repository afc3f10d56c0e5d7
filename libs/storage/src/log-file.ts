import type { File } from '@quorate/host';
import { Writer } from '@quorate/protocol';
import { finishBlock } from './blocks';
import type { Directory } from './directory';
import { type Checkpoint, writeAppend, writeStart } from './log-records';

/** Beside a larger block, the cost of growing the file is too small to be worth writing its bytes twice. */
const SMALL_BLOCK_BYTES = 16 << 10;
const MAX_PADDING_BYTES = 1 << 20;

/** What a new log holds: where it starts, and the batches after that which are not applied yet. */
export interface LogStart extends Checkpoint {
  readonly unapplied: readonly Buffer[];
}

/** The newest log, open for appending. */
export class LogFile {
  private constructor(
    private readonly file: File,
    private readonly salt: number,
    private size: number,
    /** The file holds zeros from `size` up to here. */
    private paddedSize = size,
  ) {}

  static async create(directory: Directory, generation: number, start: LogStart): Promise<LogFile> {
    const out = new Writer();
    writeStart(out, start);
    for (const batch of start.unapplied) writeAppend(out, batch, start.zxid);
    const draft = await directory.draft();
    await draft.add(out.written());
    await draft.publish(`log.${generation}`);
    return new LogFile(await directory.disk.open(directory.pathOf(`log.${generation}`)), draft.salt, draft.size);
  }

  /** Drops a torn tail. It also syncs, because a killed process leaves bytes that can be read but are not durable. */
  static async reopen(directory: Directory, generation: number, salt: number, size: number): Promise<LogFile> {
    const file = await directory.disk.open(directory.pathOf(`log.${generation}`));
    await file.truncate(size);
    await file.sync();
    return new LogFile(file, salt, size);
  }

  /**
   * One call at a time. Resolves once the block is durable. A synced write that grows the file must sync the file
   * system's journal too, so a small block brings zeros for the next ones to overwrite.
   */
  append(out: Writer): Promise<void> {
    const position = this.size;
    const block = finishBlock(out, this.salt, position);
    this.size += block.length;
    if (this.size <= this.paddedSize || block.length > SMALL_BLOCK_BYTES) return this.file.writeSynced(position, block);
    this.paddedSize = this.size + Math.min(position, MAX_PADDING_BYTES);
    out.reserve(this.paddedSize - this.size);
    return this.file.writeSynced(position, out.written().fill(0, block.length));
  }

  close(): Promise<void> {
    return this.file.close();
  }
}
