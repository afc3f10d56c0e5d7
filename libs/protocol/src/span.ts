/** Below this size, a loop beats the call into native code. */
const NATIVE_COPY_BYTES = 192;

export const SLASH = 0x2f;
export const NO_BYTES: Buffer = Buffer.alloc(0);

/** Memory that can be read both as bytes and as words. */
export interface Memory {
  readonly bytes: Buffer;
  readonly view: DataView;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function memoryOf(bytes: Buffer): Memory {
  return { bytes, view: viewOf(bytes) };
}

export const NO_MEMORY: Memory = memoryOf(NO_BYTES);

export function copyBytes(source: Memory, from: number, target: Memory, to: number, length: number): void {
  if (length > NATIVE_COPY_BYTES) return void source.bytes.copy(target.bytes, to, from, from + length);
  const sourceView = source.view;
  const targetView = target.view;
  let done = 0;
  // The compiler keeps these words in registers, and makes no bigint of them.
  for (; done + 16 <= length; done += 16) {
    const first = sourceView.getBigInt64(from + done, true);
    const second = sourceView.getBigInt64(from + done + 8, true);
    targetView.setBigInt64(to + done, first, true);
    targetView.setBigInt64(to + done + 8, second, true);
  }
  for (; done + 4 <= length; done += 4) targetView.setInt32(to + done, sourceView.getInt32(from + done, true), true);
  for (; done < length; done++) targetView.setUint8(to + done, sourceView.getUint8(from + done));
}

/**
 * A reusable window on somebody else's bytes, so that a path or a value is handled without an allocation.
 * It is valid only for as long as those bytes are: copy what must be kept.
 */
export class Span {
  memory: Memory = NO_MEMORY;
  start = 0;
  /** -1 stands for the protocol's null. */
  length = 0;

  static of(content: Buffer | string): Span {
    const bytes = typeof content === 'string' ? Buffer.from(content) : content;
    return new Span().set(memoryOf(bytes), 0, bytes.length);
  }

  set(memory: Memory, start: number, length: number): this {
    this.memory = memory;
    this.start = start;
    this.length = length;
    return this;
  }

  equals(other: Span): boolean {
    return this.length === other.length && this.matches(other.memory, other.start);
  }

  startsWith(prefix: Span): boolean {
    return this.length >= prefix.length && prefix.matches(this.memory, this.start);
  }

  /** Whether this path is `top`, or below it. `top` is not the root. */
  isWithin(top: Span): boolean {
    return this.startsWith(top) && (this.length === top.length || this.memory.bytes[this.start + top.length] === SLASH);
  }

  /** Whether this span holds the same bytes as `memory` does from `start` on. */
  matches(memory: Memory, start: number): boolean {
    const { length, start: ownStart } = this;
    const own = this.memory.view;
    const other = memory.view;
    if (length < 8) {
      for (let at = 0; at < length; at++) if (own.getUint8(ownStart + at) !== other.getUint8(start + at)) return false;
      return true;
    }
    // The last word may overlap the one before it.
    const last = length - 8;
    for (let at = 0; at < last; at += 8) {
      if (own.getBigInt64(ownStart + at, true) !== other.getBigInt64(start + at, true)) return false;
    }
    return own.getBigInt64(ownStart + last, true) === other.getBigInt64(start + last, true);
  }

  subarray(): Buffer {
    return this.memory.bytes.subarray(this.start, this.start + Math.max(this.length, 0));
  }

  /** One character per byte: a lossless map key that is cheaper to make than decoded text. */
  key(): string {
    return this.memory.bytes.toString('latin1', this.start, this.start + this.length);
  }

  text(): string {
    return this.memory.bytes.toString('utf8', this.start, this.start + this.length);
  }
}
