import { copyBytes, type Op, Reader, Writer } from '@quorate/protocol';
import { MAX_QUEUED_BYTES, MAX_QUEUED_REQUESTS } from './limits';

const KEPT_BUFFER_BYTES = 64 << 10;
const OP_AT = 8;

/**
 * A connection's unanswered requests, as the frames that they came in. A write stays here until it is applied, so
 * that it can go to the next leader if the last one never proposed it.
 */
export class RequestQueue {
  count = 0;
  private readonly frames = new Writer();
  private readonly reader = new Reader();
  private head = 0;
  /** The first request that has been neither submitted nor passed over. */
  private cursor = 0;

  get bytes(): number {
    return this.frames.length - this.head;
  }

  get isFull(): boolean {
    return this.count > MAX_QUEUED_REQUESTS || this.bytes > MAX_QUEUED_BYTES;
  }

  /** Takes a frame that holds at least an xid and an opcode. */
  push(frame: Reader): void {
    const { frames, head } = this;
    if (head > KEPT_BUFFER_BYTES / 4 && head >= frames.length - head) {
      copyBytes(frames.memory, head, frames.memory, 0, (frames.length -= head));
      this.cursor -= head;
      this.head = 0;
    }
    frames.int(frame.remaining).copy(frame.memory, frame.at, frame.remaining);
    this.count++;
  }

  get firstOp(): Op {
    return this.frames.memory.view.getInt32(this.head + OP_AT);
  }

  /** The oldest request, valid until the next call. */
  shift(): Reader {
    const request = this.frameAt(this.head);
    this.head = request.end;
    if (this.cursor < this.head) this.cursor = this.head;
    if (--this.count === 0) this.head = this.cursor = this.frames.length = 0;
    return request;
  }

  /** Frees the memory that a burst has left. */
  shrink(): void {
    if (this.count === 0) this.frames.clear(KEPT_BUFFER_BYTES);
  }

  /** The opcode at the cursor, or null at the end. */
  get unsubmittedOp(): Op | null {
    return this.cursor < this.frames.length ? this.frames.memory.view.getInt32(this.cursor + OP_AT) : null;
  }

  /** Moves the cursor past a request, and returns the request's body. */
  advance(): Reader {
    const request = this.frameAt(this.cursor);
    this.cursor = request.end;
    request.skip(8);
    return request;
  }

  rewind(): void {
    this.cursor = this.head;
  }

  private frameAt(at: number): Reader {
    const { memory } = this.frames;
    return this.reader.set(memory, at + 4, at + 4 + memory.view.getInt32(at));
  }
}
