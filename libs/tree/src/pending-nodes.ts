import { Span, StatAt, Writer } from '@quorate/protocol';
import { AclList } from './acl-list';
import type { DataTree } from './data-tree';
import { NodeKind } from './node-record';
import { NO_NODE } from './node-table';

const NO_ACL = new AclList([]);
/** Small enough to stay in the processor's caches. */
const GENERATION_SIZE = 1024;
const GENERATION_BYTES = 512 << 10;
const MIN_BUCKETS = 4 * GENERATION_SIZE;

/** What the checks of a write need to know about a path, as it will be once every proposal is applied. */
class NodeState {
  exists = false;
  kind = NodeKind.Persistent;
  lifetime = 0;
  acl = NO_ACL;
  version = 0;
  aversion = 0;
  creations = 0;
  numChildren = 0;
  mtime = 0;
  dataLength = 0;

  copyFrom(other: NodeState): this {
    this.exists = other.exists;
    this.kind = other.kind;
    this.lifetime = other.lifetime;
    this.acl = other.acl;
    this.version = other.version;
    this.aversion = other.aversion;
    this.creations = other.creations;
    this.numChildren = other.numChildren;
    this.mtime = other.mtime;
    this.dataLength = other.dataLength;
    return this;
  }
}

const NOT_IN_MULTI = -1;
const MISSING = new NodeState();

/** Valid until the next transaction begins. */
export class PendingNode extends NodeState {
  readonly path = new Span();
  hash = 0;
  nextInBucket: PendingNode | undefined = undefined;
}

const emptyBuckets = (count: number): (PendingNode | undefined)[] => new Array<undefined>(count).fill(undefined);

/** Paths are compared as bytes and the objects are reused, so that a write makes no garbage. */
class Generation {
  private size = 0;
  lastZxid = 0;
  /** The ephemeral nodes proposed in this generation, by session key. */
  readonly ephemerals = new Map<number, PendingNode[]>();
  /** Their number is a power of two. A Map would give up its memory each time that it is cleared. */
  private buckets = emptyBuckets(MIN_BUCKETS);
  private readonly nodes: PendingNode[] = [];
  private readonly paths = new Writer();

  get isFull(): boolean {
    return this.size >= GENERATION_SIZE || this.paths.length >= GENERATION_BYTES;
  }

  find(path: Span, hash: number): PendingNode | undefined {
    let node = this.buckets[hash & (this.buckets.length - 1)];
    while (node !== undefined && !(node.hash === hash && node.path.equals(path))) node = node.nextInBucket;
    return node;
  }

  /** The caller sets its state. */
  add(path: Span, hash: number): PendingNode {
    if (this.size === this.buckets.length) {
      this.buckets = emptyBuckets(2 * this.size);
      for (let at = 0; at < this.size; at++) this.index(this.nodes[at]);
    }
    const node = (this.nodes[this.size++] ??= new PendingNode());
    const start = this.paths.length;
    node.path.set(this.paths.copy(path.memory, path.start, path.length).memory, start, path.length);
    node.hash = hash;
    this.index(node);
    return node;
  }

  clear(): this {
    this.size = 0;
    this.nodes.length = Math.min(this.nodes.length, 2 * GENERATION_SIZE);
    this.buckets = this.buckets.length === MIN_BUCKETS ? this.buckets.fill(undefined) : emptyBuckets(MIN_BUCKETS);
    this.ephemerals.clear();
    this.paths.clear();
    return this;
  }

  private index(node: PendingNode): void {
    const bucket = node.hash & (this.buckets.length - 1);
    node.nextInBucket = this.buckets[bucket];
    this.buckets[bucket] = node;
  }
}

/**
 * The leader's view of the tree plus its uncommitted writes. Every write goes through it, so an entry is never
 * stale, and can be dropped once the tree has caught up with it. That is done a generation at a time, which costs
 * nothing per transaction.
 */
export class PendingNodes {
  private young = new Generation();
  private old = new Generation();
  /** The nodes that the multi in hand has touched, and their states before. The objects are reused. */
  private readonly undo: { node: PendingNode; readonly before: NodeState }[] = [];
  private undoCount = NOT_IN_MULTI;
  private readonly scratch = new Span();

  constructor(private readonly tree: DataTree) {}

  /** Call before preparing each transaction. */
  begin(zxid: number): void {
    if (this.young.isFull && this.old.lastZxid <= this.tree.zxid) {
      [this.old, this.young] = [this.young, this.old.clear()];
    }
    this.young.lastZxid = zxid;
  }

  /** The caller may change the result, and so record a proposed write. */
  get(path: Span): PendingNode {
    const hash = this.tree.nodes.hashOf(path);
    const node = this.young.find(path, hash) ?? this.load(path, hash);
    if (this.undoCount === NOT_IN_MULTI) return node;
    const step = (this.undo[this.undoCount++] ??= { node, before: new NodeState() });
    step.node = node;
    step.before.copyFrom(node);
    return node;
  }

  addEphemeral(node: PendingNode): void {
    const owned = this.young.ephemerals.get(node.lifetime);
    if (owned === undefined) this.young.ephemerals.set(node.lifetime, [node]);
    else owned.push(node);
  }

  /** Every path that the session may own. Some may since have gone, or changed hands. */
  *pathsOf(sessionKey: number): Iterable<Span> {
    for (const node of this.tree.sessions.ownedBy(sessionKey)) yield this.tree.nodes.record(node).path(this.scratch);
    for (const { ephemerals } of [this.old, this.young]) {
      for (const { path } of ephemerals.get(sessionKey) ?? []) yield path;
    }
  }

  /** Starts to record changes, for a multi that may fail. */
  startUndo(): void {
    this.undoCount = 0;
  }

  finishUndo(rollBack: boolean): void {
    const { undo } = this;
    if (rollBack) for (let at = this.undoCount - 1; at >= 0; at--) undo[at].node.copyFrom(undo[at].before);
    this.undoCount = NOT_IN_MULTI;
    if (undo.length > GENERATION_SIZE) undo.length = GENERATION_SIZE;
  }

  private load(path: Span, hash: number): PendingNode {
    const node = this.young.add(path, hash);
    const proposed = this.old.find(path, hash);
    if (proposed !== undefined) return node.copyFrom(proposed);
    const id = this.tree.nodes.find(path, hash);
    if (id === NO_NODE) return node.copyFrom(MISSING);
    const record = this.tree.nodes.record(id);
    node.exists = true;
    node.kind = record.kind;
    node.lifetime = record.lifetime;
    node.acl = this.tree.aclOf(record);
    node.version = record.stat(StatAt.Version);
    node.aversion = record.stat(StatAt.Aversion);
    node.creations = record.creations;
    node.numChildren = record.stat(StatAt.NumChildren);
    node.dataLength = record.dataLength;
    node.mtime = record.longStat(StatAt.Mtime);
    return node;
  }
}
