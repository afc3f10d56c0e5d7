import { DecodeError, type Reader, Span } from '@quorate/protocol';
import adler from 'adler-32';
import { blaming } from '../errors';
import { ChunkedInput, fileChunks } from './chunked-input';
import { decompress } from './decompress';
import { checkHeader, HEADER_BYTES, MAX_RECORD_BYTES } from './format';

/** A node's ACL key and Stat. */
const NODE_FIELD_BYTES = 68;
const SEAL_BYTES = 13;
/** After the nodes, each with a seal: `long zxid, int version, long digest`, and from 3.9 `long lastZxid`. */
const DIGEST_BYTES = 20;
const LAST_ZXID_BYTES = 8;

/** What is passed is valid only during the call. */
export interface SnapshotListener {
  addSession(id: bigint, timeoutMs: number): void;
  addAcl(key: number, encoded: Span): void;
  /** Parents come first, and the root's path is empty. `fields` is at the ACL key, which the Stat follows. */
  addNode(path: Span, data: Span, fields: Reader): void;
}

/** Reads one of ZooKeeper's snapshots. What the listener has heard is sound only if this resolves. */
export function readZooKeeperSnapshot(
  path: string,
  listener: SnapshotListener,
  onRead?: (bytes: number) => void,
): Promise<void> {
  const reader = new SnapshotReader(decompress(path, fileChunks(path, onRead)), listener);
  return blaming(path, () => reader.read()).finally(() => reader.input.close());
}

export class SnapshotReader {
  readonly input: ChunkedInput;
  private checksum = 1;

  constructor(
    chunks: AsyncIterable<Buffer>,
    private readonly listener: SnapshotListener,
  ) {
    this.input = new ChunkedInput(chunks, (bytes) => (this.checksum = adler.buf(bytes, this.checksum)));
  }

  async read(): Promise<void> {
    const { input, listener } = this;
    const { from } = input;
    await input.fill(HEADER_BYTES);
    checkHeader(from, 'ZKSN');
    for (let count = (await this.need(4)).int(); count > 0; count--) {
      await this.need(12);
      listener.addSession(from.bigint(), from.int());
    }
    for (let count = (await this.need(4)).int(); count > 0; count--) await this.readAcl();
    await this.readNodes();
    await this.readSeal();
    if (await input.fill(DIGEST_BYTES + SEAL_BYTES)) await this.readSeal(DIGEST_BYTES);
    if (await input.fill(1)) await this.readSeal(LAST_ZXID_BYTES);
    if (await input.fill(1)) throw new DecodeError('it goes on after its end');
  }

  private async need(bytes: number): Promise<Reader> {
    if (bytes > MAX_RECORD_BYTES) throw new DecodeError('it holds an impossible length');
    if (!(await this.input.fill(bytes))) throw new DecodeError('it is cut short');
    return this.input.from;
  }

  /** Where the string that starts `offset` bytes after the cursor ends. Until its length is in sight, where that does. */
  private endOfString(offset: number): number {
    const { from } = this.input;
    return offset + 4 + (offset + 4 > from.remaining ? 0 : Math.max(from.memory.view.getInt32(from.at + offset), 0));
  }

  private async readAcl(): Promise<void> {
    const from = await this.need(12);
    const key = from.long();
    let size = 4;
    for (let count = from.memory.view.getInt32(from.at); count > 0; count--) {
      // An entry is its permissions, a scheme and an id.
      const entry = size;
      while ((size = this.endOfString(this.endOfString(entry + 4))) > from.remaining) await this.need(size);
    }
    this.listener.addAcl(key, new Span().set(from.memory, from.skip(size), size));
  }

  private async readNodes(): Promise<void> {
    const { from } = this.input;
    const [path, data] = [new Span(), new Span()];
    for (;;) {
      const pathEnd = this.endOfString(0);
      // The list ends with the path "/", the only one of one byte.
      if (pathEnd === 5) return void (await this.need(pathEnd)).skip(pathEnd);
      const size = this.endOfString(pathEnd) + NODE_FIELD_BYTES;
      if (size <= from.remaining) this.listener.addNode(from.span(path), from.span(data), from);
      else await this.need(pathEnd > from.remaining ? pathEnd : size);
    }
  }

  private async readSeal(afterBytes = 0): Promise<void> {
    const from = await this.need(afterBytes + SEAL_BYTES);
    from.skip(afterBytes);
    this.input.release();
    if (from.long() !== this.checksum >>> 0 || from.string() !== '/') throw new DecodeError('it fails its checksum');
  }
}
