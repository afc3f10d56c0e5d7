import { DecodeError } from '@quorate/protocol';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { CHUNK_BYTES, ChunkedInput } from './chunked-input';

const SNAPPY_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const SNAPPY_HEADER_BYTES = 16;
/** snappy-java writes blocks of 32 KiB. */
const MAX_BLOCK_BYTES = 16 << 20;

/** A snapshot's plain bytes. As in ZooKeeper, the file's suffix names the compression. */
export function decompress(path: string, chunks: AsyncIterable<Buffer>): AsyncIterable<Buffer> {
  if (path.endsWith('.gz')) return gunzip(chunks);
  return path.endsWith('.snappy') ? unsnappy(chunks) : chunks;
}

async function* gunzip(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  try {
    // A failure of either stage also ends the iteration, with that error.
    yield* pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined) as AsyncIterable<Buffer>;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('Z_') ? new DecodeError(`its gzip stream is broken (${message})`) : error;
  }
}

/** snappy-java's own framing: a header, and then raw Snappy blocks, each after its length. */
async function* unsnappy(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const uncompress = (await import('hysnappy')).snappyUncompressor();
  const input = new ChunkedInput(chunks);
  const take = async (bytes: number): Promise<Buffer> => {
    if (bytes > MAX_BLOCK_BYTES || !(await input.fill(bytes))) throw new DecodeError('it is cut short');
    return input.from.memory.bytes.subarray(input.from.skip(bytes), input.from.at);
  };
  try {
    const magic = (await take(SNAPPY_HEADER_BYTES)).subarray(0, SNAPPY_MAGIC.length);
    if (!magic.equals(SNAPPY_MAGIC)) throw new DecodeError('it is not a snappy-java stream');
    while (await input.fill(1)) yield uncompressBlock(await take((await take(4)).readUInt32BE()), uncompress);
  } finally {
    await input.close();
  }
}

function uncompressBlock(block: Buffer, uncompress: (block: Uint8Array, length: number) => Uint8Array): Buffer {
  // A block starts with its plain length, seven bits to a byte, the lowest first.
  const digits = block.subarray(0, block.subarray(0, 3).findIndex((byte) => byte < 0x80) + 1);
  const length = digits.reduceRight((sum, byte) => sum * 0x80 + (byte & 0x7f), 0);
  try {
    return Buffer.from(uncompress(block, length));
  } catch (error) {
    throw new DecodeError(`its Snappy stream is broken (${(error as Error).message})`);
  }
}
