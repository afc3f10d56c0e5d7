import { setLong } from './long';
import { copyBytes, type Memory, memoryOf, NO_MEMORY, type Span } from './span';

const LIGHT_USES_BEFORE_FREEING = 32;

/** Writes ZooKeeper's encoding into a buffer that grows as needed. */
export class Writer {
  memory: Memory = NO_MEMORY;
  /** The number of bytes written. Lower it to take back the last ones. */
  length = 0;
  private capacity = 0;
  private lightUses = 0;

  constructor(private readonly initialCapacity = 256) {}

  /** Adds `length` bytes for the caller to fill, and returns where they start. It may replace `memory`. */
  reserve(length: number): number {
    const start = this.length;
    if (start + length > this.capacity) this.grow(start + length);
    this.length = start + length;
    return start;
  }

  byte(value: number): this {
    const at = this.reserve(1);
    this.memory.view.setUint8(at, value);
    return this;
  }

  bool(value: boolean): this {
    return this.byte(value ? 1 : 0);
  }

  int(value: number): this {
    const at = this.reserve(4);
    this.memory.view.setInt32(at, value);
    return this;
  }

  long(value: number): this {
    const at = this.reserve(8);
    setLong(this.memory.view, at, value);
    return this;
  }

  bigint(value: bigint): this {
    const at = this.reserve(8);
    this.memory.view.setBigInt64(at, value);
    return this;
  }

  /** Bytes without a length before them. */
  copy(source: Memory, start: number, length: number): this {
    const at = this.reserve(length);
    copyBytes(source, start, this.memory, at, length);
    return this;
  }

  /** Bytes without a length before them. */
  raw(bytes: Uint8Array): this {
    const at = this.reserve(bytes.length);
    this.memory.bytes.set(bytes, at);
    return this;
  }

  span(span: Span): this {
    this.int(span.length);
    return span.length > 0 ? this.copy(span.memory, span.start, span.length) : this;
  }

  buffer(bytes: Uint8Array | null): this {
    return bytes === null ? this.int(-1) : this.int(bytes.length).raw(bytes);
  }

  string(text: string, encoding: 'utf8' | 'latin1' = 'utf8'): this {
    const start = this.beginFrame();
    const at = this.reserve(Buffer.byteLength(text, encoding));
    this.memory.bytes.write(text, at, encoding);
    return this.endFrame(start);
  }

  list<T>(items: readonly T[], writeItem: (writer: Writer, item: T) => unknown): this {
    this.int(items.length);
    for (const item of items) writeItem(this, item);
    return this;
  }

  /** Leaves room for a length, which {@link endFrame} fills in. */
  beginFrame(): number {
    return this.reserve(4);
  }

  endFrame(start: number): this {
    this.memory.view.setInt32(start, this.length - start - 4);
    return this;
  }

  /** What has been written. Later writes may overwrite it. */
  written(): Buffer {
    return this.memory.bytes.subarray(0, this.length);
  }

  /** Hands over what has been written, and starts again in other memory. */
  take(): Buffer {
    const bytes = this.written();
    this.memory = NO_MEMORY;
    this.length = this.capacity = 0;
    return bytes;
  }

  /** Starts again in the same memory, unless a burst has grown it past `keepBytes`. */
  clear(keepBytes = 1 << 20): void {
    if (this.capacity > keepBytes) this.take();
    else this.length = 0;
  }

  /** Like {@link clear}, but keeps larger memory while bursts go on: growing it for each keeps the collector busy. */
  recycle(keepBytes: number): void {
    this.lightUses = this.length > keepBytes ? 0 : this.lightUses + 1;
    this.clear(this.lightUses < LIGHT_USES_BEFORE_FREEING ? Infinity : keepBytes);
  }

  private grow(needed: number): void {
    this.capacity = Math.max(needed, 2 * this.capacity, this.initialCapacity);
    const larger = memoryOf(Buffer.allocUnsafe(this.capacity));
    copyBytes(this.memory, 0, larger, 0, this.length);
    this.memory = larger;
  }
}
