import { DecodeError, getLong, type Memory, type Reader, Writer } from '@quorate/protocol';

const FIRST_ZXID_AT = 8;
const COUNT_AT = 16;
const HEADER_BYTES = 20;

/**
 * Entries with consecutive zxids: `long previousZxid, long firstZxid, int count`, then a frame for each entry.
 * The leader encodes it once, and logs and peers get the same bytes. A batch is never split, so every position that
 * members exchange is the end of one. The object is only a view of somebody else's bytes.
 */
export class Batch {
  readonly previousZxid: number;
  readonly firstZxid: number;
  readonly lastZxid: number;

  constructor(
    readonly memory: Memory,
    readonly start: number,
    private readonly end: number,
  ) {
    this.previousZxid = getLong(memory.view, start);
    this.firstZxid = getLong(memory.view, start + FIRST_ZXID_AT);
    this.lastZxid = this.firstZxid + memory.view.getInt32(start + COUNT_AT) - 1;
  }

  /** Takes all that the reader has left. */
  static read(from: Reader): Batch {
    const batch = new Batch(from.memory, from.skip(HEADER_BYTES), from.end);
    const { previousZxid, firstZxid, lastZxid } = batch;
    if (lastZxid < firstZxid || firstZxid <= previousZxid || !Number.isSafeInteger(lastZxid + 1)) {
      throw new DecodeError('a batch has a malformed header');
    }
    from.skip(from.remaining);
    return batch;
  }

  get length(): number {
    return this.end - this.start;
  }

  get bytes(): Buffer {
    return this.memory.bytes.subarray(this.start, this.end);
  }

  /** Points the reader at the entries' frames. */
  entries(reader: Reader): Reader {
    return reader.set(this.memory, this.start + HEADER_BYTES, this.end);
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

  /** Null if there is no entry. The batch is valid until the next entry begins. */
  seal(): Batch | null {
    if (this.count === 0) return null;
    this.out.memory.view.setInt32(COUNT_AT, this.count);
    const batch = new Batch(this.out.memory, 0, this.out.length);
    this.previousZxid = batch.lastZxid;
    this.count = 0;
    this.out.clear(4 << 20);
    return batch;
  }
}
