import { DecodeError, EventType, OPEN_ACL, parentSpan, Permission, Span, StatAt } from '@quorate/protocol';
import assert from 'node:assert/strict';
import { AclList, AclTable } from './acl-list';
import { NodeKind, type NodeRecord, nextVersion } from './node-record';
import { NodeStore } from './node-store';
import { NO_NODE, type NodeId } from './node-table';
import { Policy } from './policy';
import { Quotas } from './quotas';
import { SessionTable } from './sessions';

const CONFIG_PATH = '/zookeeper/config';
export const CONFIG = Span.of(CONFIG_PATH);
export const BUILT_IN_PATHS: readonly string[] = ['/', '/zookeeper', '/zookeeper/quota', CONFIG_PATH];

/** The digest is noted at every zxid that is a multiple of this, so that members' notes can be compared. */
const DIGEST_NOTE_INTERVAL = 128;
const MAX_DIGEST_NOTES = 1024;

/** Hears of each change just after it is made. The path is valid only during the call. */
export interface ChangeListener {
  nodeChanged(type: EventType, path: Span, acl: AclList, zxid: number): void;
}

/** Hears of a node just before it changes or goes, and just after it comes. */
export interface SnapshotInProgress {
  beforeChange(node: NodeId): void;
  afterCreate(node: NodeId): void;
}

/** The replicated state: znodes and sessions. It makes any change that leaves its structure whole. */
export class DataTree {
  /** The zxid and time of the transaction being applied, or else of the last one. */
  zxid = 0;
  timeMs = 0;
  listener: ChangeListener | null = null;

  readonly nodes: NodeStore;
  readonly acls = new AclTable();
  readonly sessions = new SessionTable();
  /** Container and TTL nodes. */
  readonly reapable = new Set<NodeId>();
  readonly snapshots: SnapshotInProgress[] = [];
  readonly quotas: Quotas = new Quotas(this);
  readonly policy: Policy = new Policy(this);
  /** Recent digests by zxid, the oldest first. */
  readonly digestNotes = new Map<number, number>();

  /** The sum of the nodes' hashes, so that a change costs only the hashes of the nodes that it touches. */
  private nodeDigest = 0;
  private readonly scratch = new Span();

  /** A tree without even a root, for a snapshot to fill. */
  constructor(hashSeed: number) {
    this.nodes = new NodeStore(hashSeed);
  }

  /** A tree with ZooKeeper's built-in nodes, Stat for Stat. */
  static initial(hashSeed: number): DataTree {
    const tree = new DataTree(hashSeed);
    const readOnly = OPEN_ACL.map((entry) => ({ ...entry, perms: Permission.Read }));
    const nodes = BUILT_IN_PATHS.map((path) => {
      const acl = new AclList(path === CONFIG_PATH ? readOnly : OPEN_ACL);
      const node = tree.addNode(Span.of(path), Span.of(''), acl.encoded, false);
      const children = path === '/' ? 1 : path === '/zookeeper' ? 2 : 0;
      const record = tree.nodes.record(node);
      record.setStat(StatAt.NumChildren, children);
      record.setStat(StatAt.Cversion, -children);
      if (path === CONFIG_PATH) record.setStat(StatAt.Aversion, -1);
      tree.adopt(node);
      return node;
    });
    for (const node of nodes.slice(1)) tree.nodes.attach(node, tree.findParent(node));
    return tree;
  }

  /** Equal on members whose states are equal. */
  get digest(): number {
    return (this.nodeDigest + this.sessions.digest) | 0;
  }

  /** Call before applying each transaction. */
  advanceTo(zxid: number, timeMs: number): void {
    if ((this.zxid & (DIGEST_NOTE_INTERVAL - 1)) === 0) this.noteDigest();
    this.zxid = zxid;
    this.timeMs = timeMs;
  }

  aclOf(record: NodeRecord): AclList {
    return this.acls.get(record.aclId);
  }

  /** Looks the parent up by its path, for a node that is not attached yet. */
  findParent(node: NodeId): NodeId {
    return this.nodes.find(parentSpan(this.nodes.record(node).path(this.scratch), this.scratch));
  }

  /** Counts a node whose record is complete into the digest and the indexes. */
  adopt(node: NodeId): void {
    const record = this.nodes.record(node);
    this.afterChange(record);
    if (record.kind === NodeKind.Ephemeral) this.sessions.own(record.lifetime, node);
    else if (record.kind !== NodeKind.Persistent) this.reapable.add(node);
  }

  /** For a tree that was filled from a file: throws unless it has what later changes take for granted. */
  checkShape(): void {
    const missing = BUILT_IN_PATHS.find((path) => this.nodes.find(Span.of(path)) === NO_NODE);
    if (missing !== undefined) throw new DecodeError(`it lacks the znode ${missing}`);
    for (const { key } of this.sessions.all()) {
      for (const node of this.sessions.ownedBy(key)) {
        if (!this.nodes.isLeaf(node)) throw new DecodeError('it holds an ephemeral znode with children');
      }
    }
  }

  create(path: Span, data: Span, acl: Span, kind: NodeKind, lifetime: number): NodeId {
    if (kind > NodeKind.Ttl) assert.fail(`a znode cannot be of the kind ${kind}`);
    const parent = this.existing(parentSpan(path, this.scratch));
    const node = this.addNode(path, data, acl, kind === NodeKind.Persistent);
    const record = this.nodes.record(node);
    if (!record.isPlain) {
      record.setKind(kind, lifetime);
      if (kind === NodeKind.Ephemeral) record.setOwner(this.sessions.get(lifetime)!.id);
      record.setLongStat(StatAt.Pzxid, this.zxid);
    }
    record.setLongStat(StatAt.Czxid, this.zxid);
    record.setLongStat(StatAt.Ctime, this.timeMs);
    this.touch(record);
    this.notify(EventType.NodeCreated, record);
    this.adopt(node);
    this.nodes.attach(node, parent);
    for (let index = 0; index < this.snapshots.length; index++) this.snapshots[index].afterCreate(node);
    this.childrenChanged(parent, 1);
    if (this.quotas.concern(path)) this.quotas.changed(path.key(), node, 1, Math.max(data.length, 0));
    if (this.policy.concerns(path)) this.policy.changed(path);
    return node;
  }

  delete(node: NodeId): void {
    if (!this.nodes.isLeaf(node)) assert.fail('a committed transaction deletes the root, or a znode with children');
    const parent = this.nodes.parentOf(node);
    const record = this.beforeChange(node);
    this.notify(EventType.NodeDeleted, record);
    if (record.kind === NodeKind.Ephemeral) this.sessions.disown(record.lifetime, node);
    else if (record.kind !== NodeKind.Persistent) this.reapable.delete(node);
    this.acls.release(record.aclId);
    const path = record.path(this.scratch);
    const key = this.quotas.any ? path.key() : null;
    const policyPath = this.policy.concerns(path) ? Span.of(path.text()) : null;
    const bytes = record.dataLength;
    this.nodes.remove(node);
    this.childrenChanged(parent, -1);
    if (key !== null) this.quotas.changed(key, NO_NODE, -1, -bytes);
    if (policyPath !== null) this.policy.changed(policyPath);
  }

  /** The member list, as the last leader stored it. */
  get config(): string {
    return this.nodes.record(this.existing(CONFIG)).data(new Span()).text();
  }

  setData(node: NodeId, data: Span, version?: number): void {
    const oldBytes = this.beforeChange(node).dataLength;
    const record = this.nodes.setData(node, data);
    record.setStat(StatAt.Version, version ?? nextVersion(record.stat(StatAt.Version)));
    this.touch(record);
    this.afterChange(record);
    this.notify(EventType.NodeDataChanged, record);
    const path = record.path(this.scratch);
    const addedBytes = record.dataLength - oldBytes;
    if (this.policy.concerns(path)) this.policy.changed(path);
    if (this.quotas.any) this.quotas.changed(path.key(), node, 0, addedBytes);
  }

  /** Changes the data and its length, and nothing else. Nobody is told. */
  replaceData(node: NodeId, data: Span): void {
    this.beforeChange(node);
    this.afterChange(this.nodes.setData(node, data));
  }

  setAcl(node: NodeId, acl: Span): void {
    const record = this.beforeFullChange(node);
    const previous = record.aclId;
    record.aclId = this.acls.acquire(acl);
    this.acls.release(previous);
    record.setStat(StatAt.Aversion, nextVersion(record.stat(StatAt.Aversion)));
    this.afterChange(record);
    const path = record.path(this.scratch);
    if (this.policy.concerns(path)) this.policy.changed(path);
  }

  closeSession(key: number): void {
    for (const node of this.sessions.ownedBy(key)) this.delete(node);
    this.sessions.remove(key);
  }

  /** The node that a transaction names. The leader saw it, so its absence means that this state is wrong. */
  existing(path: Span): NodeId {
    const node = this.nodes.find(path);
    if (node === NO_NODE) assert.fail(`a committed transaction needs the missing znode ${path.text()}`);
    return node;
  }

  private addNode(path: Span, data: Span, acl: Span, isPlain: boolean): NodeId {
    const node = this.nodes.add(path, data.length, isPlain);
    const record = this.nodes.record(node);
    record.initialize(path, isPlain);
    record.setData(data);
    record.aclId = this.acls.acquire(acl);
    return node;
  }

  private childrenChanged(parent: NodeId, delta: 1 | -1): void {
    const record = this.beforeFullChange(parent);
    record.childrenChanged(delta, this.zxid);
    this.afterChange(record);
    this.notify(EventType.NodeChildrenChanged, record);
  }

  private noteDigest(): void {
    const notes = this.digestNotes.set(this.zxid, this.digest);
    if (notes.size > MAX_DIGEST_NOTES) notes.delete(notes.keys().next().value!);
  }

  private touch(record: NodeRecord): void {
    record.setLongStat(StatAt.Mzxid, this.zxid);
    record.setLongStat(StatAt.Mtime, this.timeMs);
  }

  private beforeChange(node: NodeId): NodeRecord {
    for (let index = 0; index < this.snapshots.length; index++) this.snapshots[index].beforeChange(node);
    const record = this.nodes.record(node);
    this.nodeDigest = (this.nodeDigest - record.hash(this.aclOf(record).hash)) | 0;
    return record;
  }

  /** For a change that a plain record cannot hold. */
  private beforeFullChange(node: NodeId): NodeRecord {
    const record = this.beforeChange(node);
    return record.isPlain ? this.nodes.reshape(node, false) : record;
  }

  private afterChange(record: NodeRecord): void {
    this.nodeDigest = (this.nodeDigest + record.hash(this.aclOf(record).hash)) | 0;
  }

  private notify(type: EventType, record: NodeRecord): void {
    this.listener?.nodeChanged(type, record.path(this.scratch), this.aclOf(record), this.zxid);
  }
}
