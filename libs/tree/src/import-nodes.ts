import { DecodeError, NO_BYTES, parentSpan, SLASH, Span, StatAt, Writer } from '@quorate/protocol';
import { crc32 } from 'node:zlib';
import { DataTree } from './data-tree';
import { NodeKind, type NodeRecord } from './node-record';
import { NO_NODE, type NodeId } from './node-table';

const EMPTY = Span.of(NO_BYTES);
const SYSTEM_PREFIX = Span.of('/zookeeper/');
const HASHED_LONGS = [StatAt.Czxid, StatAt.Mzxid, StatAt.Pzxid, StatAt.Ctime, StatAt.Mtime] as const;

/** What ZooKeeper stores in place of the owner of a container, and above the time to live of a TTL node. */
export const CONTAINER_OWNER = -(1n << 63n);
export const TTL_OWNER = -(1n << 56n);

interface ImportedSession {
  /** Null for a session that has nodes, but is not known to be open. */
  timeoutMs: number | null;
  readonly nodes: Set<NodeId>;
}

/**
 * Znodes as ZooKeeper keeps them, in a store that holds millions. The owner and cversion still mean what they do
 * in its files, and nothing is counted into the tree's digest or indexes before {@link adopt}.
 */
export class ImportedNodes {
  readonly tree: DataTree;
  readonly sessions = new Map<bigint, ImportedSession>();
  private readonly scratch = new Span();

  constructor(hashSeed: number) {
    this.tree = new DataTree(hashSeed);
  }

  find(path: Span): NodeId {
    return this.tree.nodes.find(path);
  }

  findParent(path: Span): NodeId {
    return this.find(parentSpan(path, this.scratch));
  }

  record(node: NodeId): NodeRecord {
    return this.tree.nodes.record(node);
  }

  *all(): Iterable<NodeId> {
    for (let node = NO_NODE + 1; node < this.tree.nodes.idLimit; node++) if (this.tree.nodes.has(node)) yield node;
  }

  session(id: bigint): ImportedSession {
    return this.sessions.getOrInsertComputed(id, () => ({ timeoutMs: null, nodes: new Set() }));
  }

  /** The caller fills in the times, the zxids and the versions. */
  add(parent: NodeId, path: Span, data: Span, acl: Span, owner: bigint): NodeId {
    const { nodes, acls } = this.tree;
    if (path.length < 1 || path.memory.bytes[path.start] !== SLASH || this.find(path) !== NO_NODE) {
      throw new DecodeError(`it holds the znode ${JSON.stringify(path.text())} where none can be`);
    }
    const node = nodes.add(path, data.length, false);
    const record = nodes.record(node);
    record.initialize(path, false);
    record.setData(data);
    record.aclId = acls.acquire(acl);
    if (owner !== 0n) this.setOwner(node, owner);
    if (parent !== NO_NODE) {
      nodes.attach(node, parent);
      this.countChild(parent, 1);
    }
    return node;
  }

  setAcl(node: NodeId, acl: Span): NodeRecord {
    const record = this.record(node);
    const previous = record.aclId;
    record.aclId = this.tree.acls.acquire(acl);
    this.tree.acls.release(previous);
    return record;
  }

  /** With its descendants, which only a fuzzy snapshot leaves there, and which later records create again. */
  remove(top: NodeId): void {
    if (this.tree.nodes.parentOf(top) === NO_NODE) throw new DecodeError('it deletes the root');
    for (const node of this.tree.nodes.subtree(top).reverse()) {
      const record = this.record(node);
      if (record.kind === NodeKind.Ephemeral) this.session(record.owner).nodes.delete(node);
      this.tree.acls.release(record.aclId);
      this.countChild(this.tree.nodes.parentOf(node), -1);
      this.tree.nodes.remove(node);
    }
  }

  /** ZooKeeper's own digest of its tree, which its logs record after every change. */
  zooKeeperDigest(): bigint {
    const out = new Writer();
    let sum = 0n;
    for (const node of this.all()) {
      const record = this.record(node);
      const { memory, start, length } = record.path(this.scratch);
      if (length > SYSTEM_PREFIX.length && SYSTEM_PREFIX.matches(memory, start)) continue;
      out.clear();
      // The root's path counts as empty.
      out.copy(memory, start, length === 1 ? 0 : length);
      out.copy(memory, start + length, record.dataLength);
      for (const field of HASHED_LONGS) out.long(record.longStat(field));
      out.int(record.stat(StatAt.Version)).int(record.stat(StatAt.Cversion)).int(record.stat(StatAt.Aversion));
      sum += BigInt(crc32(out.bigint(record.owner).written()));
    }
    return BigInt.asIntN(64, sum);
  }

  /** Gives every node the form that the server uses. `keys` has the key of every session that owns one. */
  adopt(keys: ReadonlyMap<bigint, number>): void {
    for (const node of this.all()) {
      const record = this.record(node);
      if (this.tree.aclOf(record).entries.length === 0) {
        throw new DecodeError(`the znode ${record.path(this.scratch).text()} has an ACL that none of the files holds`);
      }
      if (record.kind === NodeKind.Ephemeral) record.setKind(NodeKind.Ephemeral, keys.get(record.owner)!);
      else if (record.kind !== NodeKind.Persistent) record.setOwner(0n);
      record.creations = record.stat(StatAt.Cversion);
      if (record.couldBePlain) this.tree.nodes.reshape(node, true);
      this.tree.adopt(node);
    }
    this.tree.checkShape();
  }

  /** A version of ZooKeeper before 3.5 has no /zookeeper/config. */
  addMissingBuiltIns(): void {
    const initial = DataTree.initial(0);
    for (let node = NO_NODE + 1; node < initial.nodes.idLimit; node++) {
      const source = initial.nodes.record(node);
      const path = source.path(new Span());
      if (this.find(path) !== NO_NODE) continue;
      const added = this.add(this.findParent(path), path, EMPTY, initial.aclOf(source).encoded, 0n);
      this.record(added).setStat(StatAt.Aversion, source.stat(StatAt.Aversion));
    }
  }

  private setOwner(node: NodeId, owner: bigint): void {
    const record = this.record(node);
    record.setOwner(owner);
    if (owner === CONTAINER_OWNER) {
      record.setKind(NodeKind.Container, 0);
    } else if (owner >> 40n === TTL_OWNER >> 40n && !this.sessions.has(owner)) {
      record.setKind(NodeKind.Ttl, Number(owner - TTL_OWNER));
    } else {
      record.setKind(NodeKind.Ephemeral, 0);
      this.session(owner).nodes.add(node);
    }
  }

  private countChild(parent: NodeId, delta: number): void {
    const record = this.record(parent);
    record.setStat(StatAt.NumChildren, record.stat(StatAt.NumChildren) + delta);
  }
}
