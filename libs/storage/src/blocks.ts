import type { File } from '@quorate/host';
import type { Writer } from '@quorate/protocol';
import { crc32, deflateRawSync } from 'node:zlib';
import { DamageError, UnusableDirectoryError } from './errors';

/**
 * Every file is a header, `"QUORATE\n", int version, int salt, int crc`, and then blocks, each
 * `int salt, int length, int crc` and a payload. The salt is random, so that no znode's data can pass for a block.
 */
export const FORMAT_VERSION = 1;
export const FILE_HEADER_BYTES = 20;
const BLOCK_HEADER_BYTES = 12;

export const MAGIC = Buffer.from('QUORATE\n');
const READ_BYTES = 4 << 20;

// Node's zlib looks for the processor's CRC instructions only when it first compresses. They are five times as fast.
deflateRawSync('');

export function encodeFileHeader(salt: number): Buffer {
  const header = Buffer.concat([MAGIC], FILE_HEADER_BYTES);
  header.writeInt32BE(FORMAT_VERSION, 8);
  header.writeInt32BE(salt, 12);
  header.writeUInt32BE(crc32(header.subarray(0, 16)), 16);
  return header;
}

/** The position goes into the checksum, so that a block in the wrong place fails it. */
function checksum(payload: Buffer, position: number): number {
  return crc32(payload, (position + payload.length) >>> 0);
}

/** Starts a block in an empty writer. */
export function beginBlock(out: Writer): Writer {
  out.reserve(BLOCK_HEADER_BYTES);
  return out;
}

export function finishBlock(out: Writer, salt: number, position: number): Buffer {
  const block = out.written();
  block.writeInt32BE(salt, 0);
  block.writeInt32BE(block.length - BLOCK_HEADER_BYTES, 4);
  block.writeUInt32BE(checksum(block.subarray(BLOCK_HEADER_BYTES), position), 8);
  return block;
}

/** Reads a file's blocks in order. */
export class BlockReader {
  /** The end of the last whole block. */
  position = FILE_HEADER_BYTES;
  salt = 0;
  private window: Buffer = Buffer.alloc(0);
  private windowStart = 0;

  private constructor(
    private readonly file: Pick<File, 'read'>,
    readonly path: string,
    readonly size: number,
  ) {}

  static async open(file: Pick<File, 'read' | 'size'>, path: string): Promise<BlockReader> {
    const reader = new BlockReader(file, path, await file.size());
    const header = await reader.read(0, FILE_HEADER_BYTES);
    if (header.length < FILE_HEADER_BYTES) return reader;
    if (header.readUInt32BE(16) !== crc32(header.subarray(0, 16)))
      throw new DamageError(`${path} has a damaged header`);
    const version = header.readInt32BE(8);
    if (version !== FORMAT_VERSION) {
      throw new UnusableDirectoryError(
        `${path} has format ${version}, and this Quorate reads format ${FORMAT_VERSION}. Run the version that wrote it.`,
      );
    }
    reader.salt = header.readInt32BE(12);
    return reader;
  }

  /**
   * The next payload, or null at the end. A log's block is written only after the one before it is durable, so a bad
   * block is a torn write if nothing sound follows it, and damage otherwise.
   */
  async next(): Promise<Buffer | null> {
    let payload = await this.blockAt(this.position);
    if (payload === null && (await this.hasLaterBlock())) {
      // A backup reads a log that is in use, whose zeros may have become blocks since they were read.
      this.window = Buffer.alloc(0);
      payload = await this.blockAt(this.position);
      if (payload === null) throw new DamageError(`${this.path} is damaged at byte ${this.position}`);
    }
    if (payload !== null) this.position += BLOCK_HEADER_BYTES + payload.length;
    return payload;
  }

  async forEach(onBlock: (payload: Buffer) => void): Promise<void> {
    for (let payload = await this.next(); payload !== null; payload = await this.next()) onBlock(payload);
  }

  private async blockAt(position: number): Promise<Buffer | null> {
    const header = await this.read(position, BLOCK_HEADER_BYTES);
    if (header.length < BLOCK_HEADER_BYTES || header.readInt32BE(0) !== this.salt) return null;
    const length = header.readUInt32BE(4);
    if (position + BLOCK_HEADER_BYTES + length > this.size) return null;
    const payload = await this.read(position + BLOCK_HEADER_BYTES, length);
    return checksum(payload, position) === header.readUInt32BE(8) ? payload : null;
  }

  private async hasLaterBlock(): Promise<boolean> {
    const salt = Buffer.alloc(4);
    salt.writeInt32BE(this.salt);
    for (let start = this.position + 1; start < this.size; start += READ_BYTES) {
      const bytes = await this.read(start, READ_BYTES + salt.length - 1);
      for (let at = bytes.indexOf(salt); at !== -1; at = bytes.indexOf(salt, at + 1)) {
        if ((await this.blockAt(start + at)) !== null) return true;
      }
    }
    return false;
  }

  private async read(position: number, length: number): Promise<Buffer> {
    const end = Math.min(position + length, this.size);
    if (end <= position) return Buffer.alloc(0);
    if (position < this.windowStart || end > this.windowStart + this.window.length) {
      this.window = await this.file.read(position, Math.min(Math.max(length, READ_BYTES), this.size - position));
      this.windowStart = position;
    }
    return this.window.subarray(position - this.windowStart, end - this.windowStart);
  }
}
