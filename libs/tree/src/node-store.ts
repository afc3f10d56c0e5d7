import { copyBytes, Span, StatAt, Writer } from '@quorate/protocol';
import { hashBytes } from './hash';
import { headerSize, NodeRecord } from './node-record';
import { Column, NO_NODE, type NodeId, NodeTable } from './node-table';
import { blockSize, Slab } from './slab';

/** A shorter list is as quick to encode again as to look up. */
const MIN_CACHED_CHILDREN = 8;

/** Where znodes live: a table row and a slab block each, and no JavaScript object. */
export class NodeStore {
  /** The size of all records. */
  bytes = 0;
  /** The size of all paths and data. */
  contentBytes = 0;

  private readonly table = new NodeTable();
  private readonly slab = new Slab();
  private readonly childLists = new Map<NodeId, Buffer>();
  private readonly cursor = new NodeRecord();
  private readonly candidates: NodeId[] = [];
  private readonly scratch = new Span();

  /** The seed keeps clients from choosing paths that share a bucket. */
  constructor(private readonly hashSeed: number) {}

  get count(): number {
    return this.table.size;
  }

  get idLimit(): NodeId {
    return this.table.rowLimit;
  }

  expect(count: number): void {
    this.table.expect(count);
  }

  has(node: NodeId): boolean {
    return this.table.inUse(node);
  }

  /** The store has one record view, so the result is valid only until the next call to the store. */
  record(node: NodeId): NodeRecord {
    const { table } = this;
    return this.cursor.moveTo(this.slab.pages[table.get(node, Column.Page)], table.get(node, Column.Offset));
  }

  hashOf(path: Span): number {
    return hashBytes(path.memory, path.start, path.length, this.hashSeed);
  }

  find(path: Span, hash = this.hashOf(path)): NodeId {
    const { table } = this;
    let node = table.firstInBucket(hash);
    while (node !== NO_NODE && !(table.get(node, Column.PathHash) === hash && this.record(node).hasPath(path))) {
      node = table.get(node, Column.NextInBucket);
    }
    return node === NO_NODE && table.completeIndex() ? this.find(path, hash) : node;
  }

  /**
   * In a large tree, {@link find} waits for memory three times: for a bucket, a row and a record. Taking each step
   * for many hashes at once lets the processor overlap those waits. It overwrites the array.
   */
  prefetch(hashes: Int32Array, count: number): void {
    const { table, candidates } = this;
    for (let at = 0; at < count; at++) candidates[at] = table.firstInBucket(hashes[at]);
    for (let at = 0; at < count; at++) candidates[at] = table.firstWithHash(hashes[at], candidates[at]);
    for (let at = 0; at < count; at++) hashes[at] = this.record(candidates[at]).prefetch();
  }

  parentOf(node: NodeId): NodeId {
    return this.table.get(node, Column.Parent);
  }

  /** The root is none. */
  isLeaf(node: NodeId): boolean {
    return this.table.get(node, Column.FirstChild) === NO_NODE && this.parentOf(node) !== NO_NODE;
  }

  /** Adds a node without a parent. The caller fills its record. */
  add(path: Span, dataLength: number, isPlain: boolean): NodeId {
    const node = this.table.add(this.hashOf(path));
    const contentSize = path.length + Math.max(dataLength, 0);
    this.allocate(node, headerSize(isPlain) + contentSize);
    this.contentBytes += contentSize;
    return node;
  }

  /** The node's record, moved to a block of that form if it had the other. */
  reshape(node: NodeId, isPlain: boolean): NodeRecord {
    const record = this.record(node);
    if (record.isPlain === isPlain) return record;
    const source = new NodeRecord().moveTo(record.memory, record.at);
    const oldPage = this.table.get(node, Column.Page);
    this.allocate(node, headerSize(isPlain) + source.contentSize);
    this.record(node).convertFrom(source);
    this.free(oldPage, source.at, source.size);
    return this.cursor;
  }

  attach(node: NodeId, parent: NodeId): void {
    this.table.attach(node, parent);
    if (this.childLists.size > 0) this.childLists.delete(parent);
  }

  remove(node: NodeId): void {
    if (this.childLists.size > 0) this.childLists.delete(this.parentOf(node));
    const { at, size, contentSize } = this.record(node);
    this.contentBytes -= contentSize;
    this.free(this.table.get(node, Column.Page), at, size);
    this.table.remove(node);
  }

  setData(node: NodeId, data: Span): NodeRecord {
    const { memory, at, size: oldSize, dataLength } = this.record(node);
    const headSize = oldSize - dataLength;
    const size = headSize + Math.max(data.length, 0);
    this.contentBytes += size - oldSize;
    if (blockSize(size) === blockSize(oldSize)) {
      this.bytes += size - oldSize;
    } else {
      const oldPage = this.table.get(node, Column.Page);
      this.allocate(node, size);
      const moved = this.record(node);
      copyBytes(memory, at, moved.memory, moved.at, headSize);
      this.free(oldPage, at, oldSize);
    }
    this.cursor.setData(data);
    return this.cursor;
  }

  writeChildNames(parent: NodeId, out: Writer): void {
    const count = this.record(parent).stat(StatAt.NumChildren);
    if (count < MIN_CACHED_CHILDREN) return this.encodeChildNames(parent, count, out);
    let list = this.childLists.get(parent);
    if (list === undefined) {
      const start = out.length;
      this.encodeChildNames(parent, count, out);
      list = Buffer.allocUnsafeSlow(out.length - start);
      out.memory.bytes.copy(list, 0, start, out.length);
      this.childLists.set(parent, list);
    } else {
      out.raw(list);
    }
  }

  /** A node and all below it. */
  subtree(top: NodeId): NodeId[] {
    const { table } = this;
    const found = [top];
    for (let index = 0; index < found.length; index++) {
      let child = table.get(found[index], Column.FirstChild);
      for (; child !== NO_NODE; child = table.get(child, Column.NextSibling)) found.push(child);
    }
    return found;
  }

  private encodeChildNames(parent: NodeId, count: number, out: Writer): void {
    const parentLength = this.record(parent).path(this.scratch).length;
    const prefix = parentLength === 1 ? 1 : parentLength + 1;
    out.int(count);
    let child = this.table.get(parent, Column.FirstChild);
    for (; child !== NO_NODE; child = this.table.get(child, Column.NextSibling)) {
      const path = this.record(child).path(this.scratch);
      out.int(path.length - prefix).copy(path.memory, path.start + prefix, path.length - prefix);
    }
  }

  private allocate(node: NodeId, size: number): void {
    this.slab.allocate(size);
    this.table.set(node, Column.Page, this.slab.page);
    this.table.set(node, Column.Offset, this.slab.offset);
    this.bytes += size;
  }

  private free(page: number, offset: number, size: number): void {
    this.slab.free(page, offset, size);
    this.bytes -= size;
  }
}
