import { DecodeError, type Memory, memoryOf, NO_MEMORY, Reader, Writer } from '@quorate/protocol';

const COUNT_AT = 16;
const HEADER_BYTES = 20;

/**
 * Entries with consecutive zxids: `long previousZxid, long firstZxid, int count`, then a frame for each entry.
 * The leader encodes it once, and logs and peers get the same bytes. A batch is never split, so every position that
 * members exchange is the end of one.
 */
export class Batch {
  /** Owned by the history: the next batch, the history's size up to here, and the state's digest once applied. */
  next: Batch | null = null;
  endOffset = 0;
  digest = 0;

  private constructor(
    readonly memory: Memory,
    readonly previousZxid: number,
    readonly firstZxid: number,
    readonly lastZxid: number,
  ) {}

  /** Copies the bytes. */
  static decode(bytes: Buffer): Batch {
    const memory = memoryOf(Buffer.from(bytes));
    const header = new Reader().set(memory, 0, bytes.length);
    const previousZxid = header.long();
    const firstZxid = header.long();
    const count = header.int();
    if (count < 1 || firstZxid <= previousZxid || !Number.isSafeInteger(firstZxid + count)) {
      throw new DecodeError('a batch has a malformed header');
    }
    return new Batch(memory, previousZxid, firstZxid, firstZxid + count - 1);
  }

  /** Stands for everything up to `zxid`, where the entries themselves are gone. */
  static endingAt(zxid: number): Batch {
    return new Batch(NO_MEMORY, zxid, zxid, zxid);
  }

  /** Points the reader at the entries' frames. */
  entries(reader: Reader): Reader {
    return reader.set(this.memory, HEADER_BYTES, this.memory.bytes.length);
  }
}

/** Collects the entries of the leader's next batch. */
export class BatchBuilder {
  readonly out = new Writer(4096);
  private count = 0;
  private frame = 0;

  constructor(
    private previousZxid: number,
    public nextZxid: number,
  ) {}

  /** Starts the entry for `nextZxid`, which the caller writes to `out`. */
  begin(): void {
    if (this.count === 0) this.out.long(this.previousZxid).long(this.nextZxid).int(0);
    this.frame = this.out.beginFrame();
  }

  end(): void {
    this.out.endFrame(this.frame);
    this.count++;
    this.nextZxid++;
  }

  /** Null if there is no entry. */
  seal(): Batch | null {
    if (this.count === 0) return null;
    this.out.memory.view.setInt32(COUNT_AT, this.count);
    const batch = Batch.decode(this.out.written());
    this.previousZxid = batch.lastZxid;
    this.count = 0;
    this.out.clear(4 << 20);
    return batch;
  }
}
