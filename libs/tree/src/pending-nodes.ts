import { Span, StatAt } from '@quorate/protocol';
import { AclList } from './acl-list';
import type { DataTree } from './data-tree';
import { NodeKind } from './node-record';
import { NO_NODE } from './node-table';

const NO_ACL = new AclList([]);
const GENERATION_SIZE = 4096;

/** What the checks of a write need to know about a path, as it will be once every proposal is applied. */
export class PendingNode {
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

  constructor(readonly key: string) {}
}

class Generation {
  readonly nodes = new Map<string, PendingNode>();
  /** The ephemeral nodes proposed in this generation, by session key. */
  readonly ephemerals = new Map<number, PendingNode[]>();
  lastZxid = 0;
}

/**
 * The leader's view of the tree plus its uncommitted writes. Every write goes through it, so an entry is never
 * stale, and can be dropped once the tree has caught up with it. That is done a generation at a time, which costs
 * nothing per transaction.
 */
export class PendingNodes {
  private young = new Generation();
  private old = new Generation();
  private undo: [node: PendingNode, before: PendingNode][] | null = null;
  private readonly scratch = new Span();

  constructor(private readonly tree: DataTree) {}

  /** Call before preparing each transaction. */
  begin(zxid: number): void {
    if (this.young.nodes.size >= GENERATION_SIZE && this.old.lastZxid <= this.tree.zxid) {
      this.old = this.young;
      this.young = new Generation();
    }
    this.young.lastZxid = zxid;
  }

  /** The caller may change the result, and so record a proposed write. */
  get(path: Span): PendingNode {
    const key = path.key();
    let node = this.young.nodes.get(key);
    if (node === undefined) this.young.nodes.set(key, (node = this.old.nodes.get(key) ?? this.load(key, path)));
    this.undo?.push([node, { ...node }]);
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
      for (const { key, exists } of ephemerals.get(sessionKey) ?? []) {
        if (exists) yield Span.of(Buffer.from(key, 'latin1'));
      }
    }
  }

  /** Starts to record changes, for a multi that may fail. */
  startUndo(): void {
    this.undo = [];
  }

  finishUndo(rollBack: boolean): void {
    if (rollBack) for (const [node, before] of this.undo?.reverse() ?? []) Object.assign(node, before);
    this.undo = null;
  }

  private load(key: string, path: Span): PendingNode {
    const node = new PendingNode(key);
    const id = this.tree.nodes.find(path);
    if (id === NO_NODE) return node;
    const record = this.tree.nodes.record(id);
    node.exists = true;
    node.kind = record.kind;
    node.lifetime = record.lifetime;
    node.acl = this.tree.aclOf(record);
    node.version = record.stat(StatAt.Version);
    node.aversion = record.stat(StatAt.Aversion);
    node.creations = record.creations;
    node.numChildren = record.stat(StatAt.NumChildren);
    node.dataLength = record.stat(StatAt.DataLength);
    node.mtime = record.longStat(StatAt.Mtime);
    return node;
  }
}
