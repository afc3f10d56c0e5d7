import { memoryOf, Reader } from '@quorate/protocol';
import { createReadStream } from 'node:fs';

export const CHUNK_BYTES = 1 << 20;

/** Opens the file only to read. `onRead` hears the size of each chunk. */
export async function* fileChunks(path: string, onRead?: (bytes: number) => void): AsyncGenerator<Buffer> {
  for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES }) as AsyncIterable<Buffer>) {
    onRead?.(chunk.length);
    yield chunk;
  }
}

/** A window that moves over a stream of any size, so that the records inside it are read without awaiting. */
export class ChunkedInput {
  readonly from = new Reader();
  private windowStart = 0;
  private readonly chunks: AsyncIterator<Buffer>;

  /** `onPassed` hears of every byte before the cursor, once, at the latest when {@link release} is called. */
  constructor(
    source: AsyncIterable<Buffer>,
    private readonly onPassed?: (bytes: Buffer) => void,
  ) {
    this.chunks = source[Symbol.asyncIterator]();
  }

  /** Of the cursor, in the stream. */
  get position(): number {
    return this.windowStart + this.from.at;
  }

  /** What is in the window after the cursor. */
  get ahead(): Buffer {
    return this.from.memory.bytes.subarray(this.from.at);
  }

  /** Brings at least `bytes` into the window, or all that is left, and says whether there were enough. */
  async fill(bytes: number): Promise<boolean> {
    const parts = [this.ahead];
    let size = this.from.remaining;
    while (size < bytes) {
      const next = await this.chunks.next();
      if (next.done === true) break;
      parts.push(next.value);
      size += next.value.length;
    }
    if (parts.length > 1) this.moveTo(Buffer.concat(parts));
    return size >= bytes;
  }

  release(): void {
    this.moveTo(this.ahead);
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }

  private moveTo(window: Buffer): void {
    this.onPassed?.(this.from.memory.bytes.subarray(0, this.from.at));
    this.windowStart = this.position;
    this.from.set(memoryOf(window), 0, window.length);
  }
}
