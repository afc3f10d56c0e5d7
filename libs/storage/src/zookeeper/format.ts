import { DecodeError, type Reader } from '@quorate/protocol';

export const HEADER_BYTES = 16;
/** No `jute.maxbuffer` in use comes near it, so a longer record has a damaged length. */
export const MAX_RECORD_BYTES = 512 << 20;

const VERSION = 2;

export function checkHeader(from: Reader, magic: 'ZKSN' | 'ZKLG'): void {
  if (from.remaining < HEADER_BYTES) throw new DecodeError('it is cut short');
  if (from.int() !== Buffer.from(magic).readInt32BE()) throw new DecodeError(`it does not start with "${magic}"`);
  const version = from.int();
  if (version !== VERSION) throw new DecodeError(`it has format ${version}, where ZooKeeper 3 writes ${VERSION}`);
  from.skip(8);
}
