const TWO_TO_32 = 2 ** 32;

/** Reads the protocol's encoding. */
export class Input {
  private at = 0;

  constructor(private readonly bytes: Buffer) {}

  get ended(): boolean {
    return this.at >= this.bytes.length;
  }

  byte(): number {
    return this.bytes.readUInt8(this.at++);
  }

  int(): number {
    return this.bytes.readInt32BE((this.at += 4) - 4);
  }

  long(): number {
    return this.int() * TWO_TO_32 + (this.int() >>> 0);
  }

  bigint(): bigint {
    return this.bytes.readBigInt64BE((this.at += 8) - 8);
  }

  text(): string {
    const length = Math.max(this.int(), 0);
    return this.bytes.toString('latin1', this.at, (this.at += length));
  }

  list<T>(readItem: () => T): T[] {
    const items: T[] = [];
    for (let count = this.int(); count > 0; count--) items.push(readItem());
    return items;
  }
}

/** Builds one frame, as text of one character per byte. */
export class Output {
  private body = '';

  byte(value: number): this {
    this.body += String.fromCharCode(value);
    return this;
  }

  int(value: number): this {
    this.body += String.fromCharCode(value >>> 24, (value >>> 16) & 0xff, (value >>> 8) & 0xff, value & 0xff);
    return this;
  }

  long(value: number | bigint): this {
    const bits = BigInt(value);
    return this.int(Number(bits >> 32n)).int(Number(BigInt.asIntN(32, bits)));
  }

  text(value: string): this {
    this.int(value.length).body += value;
    return this;
  }

  list<T>(items: readonly T[], writeItem: (item: T) => unknown): this {
    this.int(items.length);
    items.forEach(writeItem);
    return this;
  }

  frame(): Buffer {
    return Buffer.from(new Output().text(this.body).body, 'latin1');
  }
}

/** Returns a function that takes a stream's chunks, and calls `onFrame` with each whole frame. */
export function splitFrames(onFrame: (frame: Input) => void): (chunk: Uint8Array) => void {
  let rest = Buffer.alloc(0);
  return (chunk) => {
    rest = Buffer.concat([rest, chunk]);
    while (rest.length >= 4 && rest.length >= 4 + rest.readUInt32BE(0)) {
      const end = 4 + rest.readUInt32BE(0);
      const frame = rest.subarray(4, end);
      rest = rest.subarray(end);
      onFrame(new Input(frame));
    }
  };
}
