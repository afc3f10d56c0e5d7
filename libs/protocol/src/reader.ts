import { getLong } from './long';
import { type Memory, memoryOf, NO_MEMORY, type Span } from './span';

/** The bytes do not hold the record that they should. */
export class DecodeError extends Error {
  override readonly name = 'DecodeError';
}

/** Reads ZooKeeper's encoding. Reading past `end` throws a {@link DecodeError}. */
export class Reader {
  memory: Memory = NO_MEMORY;
  at = 0;
  end = 0;

  static of(bytes: Buffer): Reader {
    return new Reader().set(memoryOf(bytes), 0, bytes.length);
  }

  set(memory: Memory, at: number, end: number): this {
    this.memory = memory;
    this.at = at;
    this.end = end;
    return this;
  }

  get remaining(): number {
    return this.end - this.at;
  }

  /** Moves past `length` bytes and returns where they start. */
  skip(length: number): number {
    const start = this.at;
    if (length < 0 || length > this.end - start) throw new DecodeError('a record is longer than its frame');
    this.at = start + length;
    return start;
  }

  byte(): number {
    return this.memory.view.getUint8(this.skip(1));
  }

  bool(): boolean {
    return this.byte() !== 0;
  }

  int(): number {
    return this.memory.view.getInt32(this.skip(4));
  }

  long(): number {
    return getLong(this.memory.view, this.skip(8));
  }

  bigint(): bigint {
    return this.memory.view.getBigInt64(this.skip(8));
  }

  /** Points `into` at the next buffer or string, without copying it. */
  span(into: Span): Span {
    const length = this.int();
    return into.set(this.memory, length === -1 ? this.at : this.skip(length), length);
  }

  /** A copy, so that keeping it does not keep the whole socket chunk. */
  buffer(): Buffer | null {
    const length = this.int();
    if (length === -1) return null;
    const start = this.skip(length);
    return Buffer.from(this.memory.bytes.subarray(start, this.at));
  }

  nullableString(): string | null {
    const length = this.int();
    if (length === -1) return null;
    const start = this.skip(length);
    return this.memory.bytes.toString('utf8', start, this.at);
  }

  /** Null reads as empty, because some clients send one for the other. */
  string(): string {
    return this.nullableString() ?? '';
  }

  /** Null reads as empty. */
  list<T>(readItem: (reader: Reader) => T): T[] {
    const items: T[] = [];
    for (let count = this.int(); count > 0; count--) items.push(readItem(this));
    return items;
  }

  /** All that is left, without copying it. */
  rest(): Buffer {
    return this.memory.bytes.subarray(this.skip(this.remaining), this.end);
  }
}
