import { DecodeError, Reader } from './reader';
import { type Memory, memoryOf, NO_MEMORY } from './span';
import { Writer } from './writer';

/** ZooKeeper's default `jute.maxbuffer`: the longest request frame. */
export const DEFAULT_MAX_FRAME_BYTES = 0xf_ffff;

const IDLE_BUFFER_BYTES = 16 << 10;
/** Large frames come in runs, and growing a buffer for each keeps the garbage collector busy. */
const KEPT_BUFFER_BYTES = 2 << 20;

/**
 * Cuts a byte stream into length-prefixed frames. Only a frame that straddles two chunks is copied, and memory
 * grows with the bytes that have arrived, never with the length that a frame claims.
 */
export class FrameDecoder {
  private readonly frame = new Reader();
  private readonly rest = new Reader();
  private readonly partial = new Writer();
  private chunk: Memory = NO_MEMORY;
  private at = 0;
  private end = 0;

  constructor(public maxFrameBytes: number) {}

  /** Of a frame that is not whole yet. */
  get heldBytes(): number {
    return this.partial.length;
  }

  /** Call {@link next} until it returns null before feeding the next chunk. */
  feed(chunk: Buffer): void {
    this.chunk = memoryOf(chunk);
    this.at = 0;
    this.end = chunk.length;
  }

  /** The next whole frame, valid until the next call. Throws a {@link DecodeError} if its length is out of bounds. */
  next(): Reader | null {
    if (this.partial.length === 0 && this.end - this.at >= 4) {
      const start = this.at + 4;
      const end = start + this.lengthAt(this.chunk, this.at);
      if (end <= this.end) {
        this.at = end;
        return this.frame.set(this.chunk, start, end);
      }
    }
    return this.completePartial();
  }

  /** The bytes of the chunk after the frame that {@link next} has just returned. Reading them takes nothing. */
  peek(): Reader {
    return this.rest.set(this.chunk, this.at, this.end);
  }

  /** Frees the memory that large frames have left. Not for use between `feed` and the last `next`. */
  shrink(): void {
    if (this.partial.length === 0) this.partial.clear(IDLE_BUFFER_BYTES);
  }

  private completePartial(): Reader | null {
    const { partial } = this;
    if (partial.length === 0) partial.clear(KEPT_BUFFER_BYTES);
    if (this.at < this.end && this.fillTo(4) && this.fillTo(4 + this.lengthAt(partial.memory, 0))) {
      this.frame.set(partial.memory, 4, partial.length);
      partial.length = 0;
      return this.frame;
    }
    this.chunk = NO_MEMORY;
    this.frame.set(NO_MEMORY, 0, 0);
    this.rest.set(NO_MEMORY, 0, 0);
    return null;
  }

  private fillTo(length: number): boolean {
    const count = Math.min(length - this.partial.length, this.end - this.at);
    if (count > 0) {
      this.partial.copy(this.chunk, this.at, count);
      this.at += count;
    }
    return this.partial.length >= length;
  }

  private lengthAt(memory: Memory, at: number): number {
    const length = memory.view.getInt32(at);
    if (length < 0 || length > this.maxFrameBytes) {
      throw new DecodeError(`a frame of ${length} bytes is outside the limit of ${this.maxFrameBytes}`);
    }
    return length;
  }
}
