import { DecodeError, getLong, Reader, Writer } from '@quorate/protocol';
import adler from 'adler-32';
import { blaming } from '../errors';
import { ChunkedInput, fileChunks } from './chunked-input';
import { checkHeader, HEADER_BYTES, MAX_RECORD_BYTES } from './format';

/** A record is `long checksum, int length`, a payload that starts `long session, int cxid, long zxid`, and a mark. */
const RECORD_HEADER_BYTES = 12;
const ZXID_AT = 12;
const MIN_PAYLOAD_BYTES = 32;
const END_MARK = 0x42;

/** The payload is valid only during the call. */
type OnRecord = (zxid: number, payload: Reader) => void;

/**
 * Reads one of ZooKeeper's transaction logs, and says whether it ends in a record that a crash left half written.
 * ZooKeeper stops at any bad record without a word. Here, one that has anything but padding after it is damage.
 */
export function readZooKeeperLog(path: string, onRecord: OnRecord, onRead?: (bytes: number) => void): Promise<boolean> {
  const input = new ChunkedInput(fileChunks(path, onRead));
  return blaming(path, () => readRecords(input, onRecord)).finally(() => input.close());
}

export async function readRecords(input: ChunkedInput, onRecord: OnRecord): Promise<boolean> {
  const { from } = input;
  const payload = new Reader();
  // A crash can leave a new log without even its header.
  if (!(await input.fill(1))) return false;
  await input.fill(HEADER_BYTES);
  checkHeader(from, 'ZKLG');
  while (from.remaining >= RECORD_HEADER_BYTES || (await input.fill(RECORD_HEADER_BYTES))) {
    const length = from.memory.view.getInt32(from.at + 8);
    if (length < MIN_PAYLOAD_BYTES || length > MAX_RECORD_BYTES) break;
    const size = RECORD_HEADER_BYTES + length + 1;
    // Logs are padded ahead of their records, so it is a copy, not a crash, that ends one inside a record.
    if (from.remaining < size && !(await input.fill(size))) {
      throw cutShort(input.position);
    }
    const { bytes, view } = from.memory;
    const [start, end] = [from.at + RECORD_HEADER_BYTES, from.at + size - 1];
    if (bytes[end] !== END_MARK) return skipTornRecord(input, size);
    if (adler.buf(bytes.subarray(start, end)) >>> 0 !== getLong(view, from.at)) {
      throw new DecodeError(`the record at byte ${input.position} fails its checksum`);
    }
    onRecord(getLong(view, start + ZXID_AT), payload.set(from.memory, start, end));
    from.skip(size);
  }
  const position = input.position;
  if (from.remaining < RECORD_HEADER_BYTES && input.ahead.some((byte) => byte !== 0)) throw cutShort(position);
  // A record's checksum is written before its length.
  const torn = from.remaining >= RECORD_HEADER_BYTES && from.long() !== 0;
  await skipPadding(input, position);
  return torn;
}

async function skipTornRecord(input: ChunkedInput, size: number): Promise<true> {
  const { from, position } = input;
  const record = input.ahead.subarray(0, size);
  const zxid = getLong(from.memory.view, from.at + RECORD_HEADER_BYTES + ZXID_AT);
  // A damaged length can reach into the padding, past whole records. The next one's zxid gives that away.
  const hidesRecords = zxid > 0 && record.includes(new Writer(8).long(zxid + 1).written());
  if (hidesRecords || record[size - 1] !== 0) throw malformed(position);
  from.skip(size);
  await skipPadding(input, position);
  return true;
}

async function skipPadding(input: ChunkedInput, recordPosition: number): Promise<void> {
  while (await input.fill(1)) {
    const rest = input.from.rest();
    if (!rest.equals(Buffer.alloc(rest.length))) throw malformed(recordPosition);
  }
}

function cutShort(position: number): DecodeError {
  return new DecodeError(`it is cut short inside the record at byte ${position}`);
}

function malformed(position: number): DecodeError {
  return new DecodeError(`the record at byte ${position} is malformed`);
}
