import { copyBytes, DecodeError, epochOf, isEpoch, Reader, Span, Writer } from '@quorate/protocol';
import { DataTree, type SnapshotInProgress } from './data-tree';
import { NodeRecord } from './node-record';
import { NO_NODE, type NodeId } from './node-table';
import { readSession, writeSession } from './sessions';

/** A snapshot is a series of chunks, each a series of whole items. Nodes come in any order. */
enum Item {
  /** session */
  Session = 1,
  /** int id, buffer acl. It comes before the first node that uses it. */
  Acl = 2,
  /** buffer record */
  Node = 3,
  /** long zxid, int digest */
  End = 4,
  /** int count of nodes. It comes first. */
  Size = 5,
}

const CHUNK_BYTES = 256 << 10;

/**
 * Encodes the tree as it is at this instant, a chunk at a time, while writes go on. A node that is about to change
 * before its turn is encoded first.
 */
export class SnapshotEncoder implements SnapshotInProgress {
  readonly zxid: number;
  private readonly digest: number;
  /** A bit for each node that is encoded, or that was created later. */
  private readonly done: Uint8Array;
  private readonly idLimit: NodeId;
  private readonly aclsDone = new Set<number>();
  private readonly ready: Writer[] = [];
  private out = new Writer();
  /** Chunks take turns in the same memory: a new buffer for each would bring on a full collection every 64 MB. */
  private lent: Writer | undefined;
  private spare: Writer | undefined;
  private cursor: NodeId = NO_NODE + 1;
  private finished = false;

  constructor(private readonly tree: DataTree) {
    this.zxid = tree.zxid;
    this.digest = tree.digest;
    this.idLimit = tree.nodes.idLimit;
    this.done = new Uint8Array((this.idLimit >> 3) + 1);
    this.out.byte(Item.Size).int(tree.nodes.count);
    for (const session of tree.sessions.all()) {
      writeSession(this.out.byte(Item.Session), session);
      this.cutFullChunk();
    }
    tree.snapshots.push(this);
  }

  /** The next chunk, which is valid until the next call, or null after the last. */
  next(): Buffer | null {
    this.spare = this.lent;
    while (this.ready.length === 0 && this.cursor < this.idLimit) {
      const node = this.cursor++;
      if (this.tree.nodes.has(node)) this.beforeChange(node);
    }
    if (this.ready.length === 0 && !this.finished) {
      this.close();
      this.ready.push(this.out.byte(Item.End).long(this.zxid).int(this.digest));
    }
    this.lent = this.ready.shift();
    return this.lent?.written() ?? null;
  }

  /** Stops following the tree. Needed only to give up early. */
  close(): void {
    if (!this.finished) this.tree.snapshots.splice(this.tree.snapshots.indexOf(this), 1);
    this.finished = true;
  }

  beforeChange(node: NodeId): void {
    if (!this.claim(node)) return;
    const record = this.tree.nodes.record(node);
    if (!this.aclsDone.has(record.aclId)) {
      this.aclsDone.add(record.aclId);
      this.out.byte(Item.Acl).int(record.aclId).span(this.tree.aclOf(record).encoded);
    }
    this.out.byte(Item.Node).int(record.size).copy(record.memory, record.at, record.size);
    this.cutFullChunk();
  }

  afterCreate(node: NodeId): void {
    this.claim(node);
  }

  private claim(node: NodeId): boolean {
    const bit = 1 << (node & 7);
    if (node >= this.idLimit || (this.done[node >> 3] & bit) !== 0) return false;
    this.done[node >> 3] |= bit;
    return true;
  }

  private cutFullChunk(): void {
    if (this.out.length < CHUNK_BYTES) return;
    this.ready.push(this.out);
    this.out = this.spare ?? new Writer();
    this.out.clear();
    this.spare = undefined;
  }
}

/** Builds a tree from a snapshot's chunks. Throws a {@link DecodeError} unless they add up to the recorded digest. */
export class SnapshotDecoder {
  private readonly tree: DataTree;
  private readonly acls = new Map<number, Span>();
  /** Nodes that came before their parents. */
  private readonly orphans: NodeId[] = [];
  private readonly source = new NodeRecord();
  private readonly bytes = new Span();
  private readonly path = new Span();
  private recordedDigest: number | null = null;

  constructor(hashSeed: number) {
    this.tree = new DataTree(hashSeed);
  }

  add(chunk: Buffer): void {
    const from = Reader.of(chunk);
    while (from.remaining > 0) {
      const item: Item = from.byte();
      if (item === Item.Node) this.addNode(from.span(this.bytes));
      else if (item === Item.Acl) this.acls.set(from.int(), Span.of(from.buffer() ?? ''));
      else if (item === Item.Session) this.tree.sessions.put(readSession(from));
      else if (item === Item.Size) this.expect(from.int(), chunk);
      else if (item === Item.End) [this.tree.zxid, this.recordedDigest] = [from.long(), from.int()];
      else throw new DecodeError(`it holds an item of the unknown type ${item as number}`);
    }
  }

  finish(): DataTree {
    if (this.recordedDigest === null) throw new DecodeError('it is cut short');
    if (this.recordedDigest !== this.tree.digest) throw new DecodeError('its content does not match its digest');
    if (!isEpoch(epochOf(this.tree.zxid))) throw new DecodeError('its zxid is out of range');
    for (const node of this.orphans) {
      if (!this.attach(node)) throw new DecodeError('it holds a znode without a parent');
    }
    this.tree.checkShape();
    this.tree.quotas.load();
    this.tree.policy.load();
    return this.tree;
  }

  /** The count is only a claim so far, and a snapshot that fits one chunk is too small to gain from it. */
  private expect(count: number, chunk: Buffer): void {
    if (chunk.length >= CHUNK_BYTES) this.tree.nodes.expect(count);
  }

  private addNode({ memory, start, length }: Span): void {
    const { tree } = this;
    const source = this.source.moveTo(memory, start);
    const acl = source.isWhole(length) ? this.acls.get(source.aclId) : undefined;
    if (acl === undefined) throw new DecodeError('it holds a malformed znode');
    const node = tree.nodes.add(source.path(this.path), source.dataLength, source.isPlain);
    const record = tree.nodes.record(node);
    copyBytes(memory, start, record.memory, record.at, length);
    record.aclId = tree.acls.acquire(acl);
    record.rehashContent();
    tree.adopt(node);
    const isRoot = this.path.length === 1;
    if (!isRoot && !this.attach(node)) this.orphans.push(node);
  }

  private attach(node: NodeId): boolean {
    const parent = this.tree.findParent(node);
    if (parent !== NO_NODE) this.tree.nodes.attach(node, parent);
    return parent !== NO_NODE;
  }
}
