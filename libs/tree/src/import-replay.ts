import { DecodeError, Op, OPEN_ACL, readAclSpan, Reader, Span, StatAt } from '@quorate/protocol';
import { AclList } from './acl-list';
import type { DataTree } from './data-tree';
import { CONTAINER_OWNER, ImportedNodes, TTL_OWNER } from './import-nodes';
import { zooKeeperPassword } from './import-password';
import { NO_NODE, type NodeId } from './node-table';

const ROOT = Span.of('/');
/** No real ACL is empty, so this one stands for an ACL that the snapshot lacks and the log has yet to supply. */
const UNKNOWN_ACL = new AclList([]).encoded;
const OPEN_ACL_KEY = -1;
/** Two types that only logs hold. */
const CREATE_SESSION = -10;
const DELETE_CONTAINER = 20;
/** A record may end in `int version, long digest`. */
const DIGEST_BYTES = 12;
const DIGEST_VERSION = 2;
/** Among a snapshot's fields for a node. */
const OWNER_AT = 52;

export interface ImportedTree {
  readonly tree: DataTree;
  /** Ephemeral nodes whose sessions had ended. ZooKeeper too drops them when it starts. */
  readonly droppedEphemerals: number;
}

/**
 * Rebuilds Apache ZooKeeper's state from a snapshot and the log records after it. The snapshot is fuzzy: it may hold
 * any part of what those records do. So a record assigns what it recorded, and skips what is missing.
 */
export class ZooKeeperReplay {
  /** The latest that the snapshot shows. A log that ends before it leaves the tree at no single instant. */
  snapshotZxid = 0;
  /** What ZooKeeper computed for the tree after the last record, if that record says. */
  recordedDigest: bigint | null = null;
  private readonly nodes: ImportedNodes;
  private readonly acls = new Map<number, Span>([[OPEN_ACL_KEY, new AclList(OPEN_ACL).encoded]]);
  private readonly path = new Span();
  private readonly data = new Span();
  private readonly acl = new Span();
  private sessionId = 0n;
  private zxid = 0;
  private timeMs = 0;

  constructor(hashSeed: number) {
    this.nodes = new ImportedNodes(hashSeed);
  }

  /** In place of a snapshot, for a log that goes back to the first write. */
  startEmpty(): void {
    this.nodes.addMissingBuiltIns();
  }

  addSession(id: bigint, timeoutMs: number): void {
    this.nodes.session(id).timeoutMs = timeoutMs;
  }

  addAcl(key: number, encoded: Span): void {
    this.acls.set(key, Span.of(Buffer.from(encoded.subarray())));
  }

  addNode(storedPath: Span, data: Span, fields: Reader): void {
    const { nodes } = this;
    const path = storedPath.length > 0 ? storedPath : ROOT;
    const parent = path === ROOT ? NO_NODE : nodes.findParent(path);
    if (path !== ROOT && parent === NO_NODE) throw new DecodeError('it holds a znode without a parent');
    const owner = fields.memory.view.getBigInt64(fields.at + OWNER_AT);
    const record = nodes.record(nodes.add(parent, path, data, this.acls.get(fields.long()) ?? UNKNOWN_ACL, owner));
    record.setLongStat(StatAt.Czxid, fields.long());
    record.setLongStat(StatAt.Mzxid, fields.long());
    record.setLongStat(StatAt.Ctime, fields.long());
    record.setLongStat(StatAt.Mtime, fields.long());
    record.setStat(StatAt.Version, fields.int());
    record.setStat(StatAt.Cversion, fields.int());
    record.setStat(StatAt.Aversion, fields.int());
    fields.skip(8);
    record.setLongStat(StatAt.Pzxid, fields.long());
    this.snapshotZxid = Math.max(this.snapshotZxid, record.longStat(StatAt.Mzxid), record.longStat(StatAt.Pzxid));
  }

  apply(record: Reader): void {
    this.sessionId = record.bigint();
    record.skip(4);
    this.zxid = record.long();
    this.timeMs = record.long();
    const type = record.int();
    if (type === Op.Error) return;
    if (type === Op.Multi) this.applyMulti(record);
    else this.applyChange(type, record);
    this.recordedDigest = isAtDigest(record) ? record.memory.view.getBigInt64(record.at + 4) : null;
  }

  digest(): bigint {
    return this.nodes.zooKeeperDigest();
  }

  /** Ends the replay. */
  finish(zxid: number): ImportedTree {
    const { nodes } = this;
    const { tree } = nodes;
    const keys = new Map<bigint, number>();
    const before = tree.nodes.count;
    for (const [id, session] of nodes.sessions) {
      if (session.timeoutMs === null) {
        for (const node of session.nodes) nodes.remove(node);
        continue;
      }
      // Keys are below every zxid to come, and no connection has a negative id.
      const key = keys.size + 1;
      const attachment = { connectionId: -key, memberId: 0, timeoutMs: session.timeoutMs, clientAddress: '' };
      tree.sessions.put({ key, id, password: zooKeeperPassword(id), attachment });
      keys.set(id, key);
    }
    const droppedEphemerals = before - tree.nodes.count;
    nodes.addMissingBuiltIns();
    nodes.adopt(keys);
    // No record of ZooKeeper's logs holds a quota's use, so its znode is as old as the snapshot.
    tree.quotas.load();
    for (const quota of tree.quotas.byPath.values()) tree.quotas.publish(quota);
    tree.zxid = zxid;
    return { tree, droppedEphemerals };
  }

  private applyMulti(record: Reader): void {
    const steps = record.list((from) => {
      const [step, start] = [from.int(), from.skip(Math.max(from.int(), 0))];
      return { step, body: new Reader().set(from.memory, start, from.at) };
    });
    if (steps.every(({ step }) => step !== Op.Error)) for (const { step, body } of steps) this.applyChange(step, body);
  }

  private applyChange(type: number, body: Reader): void {
    switch (type) {
      case Op.Create:
      case Op.Create2:
      case Op.CreateContainer:
      case Op.CreateTtl:
        return this.create(type, body);
      case Op.Delete:
      case DELETE_CONTAINER:
        return this.delete(body.span(this.path));
      case Op.SetData:
      case Op.Reconfig:
        return this.setData(body);
      case Op.SetAcl:
        return this.setAcl(body);
      case CREATE_SESSION:
        return this.addSession(this.sessionId, body.int());
      case Op.CloseSession:
        return this.closeSession(body);
      case Op.Check:
        return;
      default:
        throw new DecodeError(`it holds a record of the unknown type ${type}`);
    }
  }

  private create(type: Op, body: Reader): void {
    const { nodes, path, data, zxid, timeMs } = this;
    body.span(path);
    body.span(data);
    const acl = readAclSpan(body, this.acl);
    const ephemeral = (type === Op.Create || type === Op.Create2) && body.bool();
    const recordedCount = body.remaining > 0 ? body.int() : -1;
    const specialOwner =
      type === Op.CreateTtl ? TTL_OWNER + body.bigint() : type === Op.CreateContainer ? CONTAINER_OWNER : 0n;
    const parent = nodes.findParent(path);
    if (parent === NO_NODE) return;

    const existing = nodes.find(path);
    if (existing === NO_NODE) {
      const record = nodes.record(nodes.add(parent, path, data, acl, ephemeral ? this.sessionId : specialOwner));
      for (const field of [StatAt.Czxid, StatAt.Mzxid, StatAt.Pzxid] as const) record.setLongStat(field, zxid);
      for (const field of [StatAt.Ctime, StatAt.Mtime] as const) record.setLongStat(field, timeMs);
    } else {
      nodes.setAcl(existing, acl);
    }
    const record = nodes.record(parent);
    const known = record.stat(StatAt.Cversion);
    const creations = recordedCount === -1 ? known + 1 : recordedCount;
    if (creations <= known) return;
    record.setStat(StatAt.Cversion, creations);
    record.setLongStat(StatAt.Pzxid, zxid);
  }

  private delete(path: Span): void {
    this.childRemoved(this.nodes.findParent(path));
    const node = this.nodes.find(path);
    if (node !== NO_NODE) this.nodes.remove(node);
  }

  private childRemoved(parent: NodeId): void {
    if (parent === NO_NODE) return;
    const record = this.nodes.record(parent);
    record.setLongStat(StatAt.Pzxid, Math.max(record.longStat(StatAt.Pzxid), this.zxid));
  }

  private setData(body: Reader): void {
    const node = this.nodes.find(body.span(this.path));
    const [data, version] = [body.span(this.data), body.int()];
    if (node === NO_NODE) return;
    const record = this.nodes.tree.nodes.setData(node, data);
    record.setStat(StatAt.Version, version);
    record.setLongStat(StatAt.Mzxid, this.zxid);
    record.setLongStat(StatAt.Mtime, this.timeMs);
  }

  private setAcl(body: Reader): void {
    const node = this.nodes.find(body.span(this.path));
    const [acl, version] = [readAclSpan(body, this.acl), body.int()];
    if (node !== NO_NODE) this.nodes.setAcl(node, acl).setStat(StatAt.Aversion, version);
  }

  private closeSession(body: Reader): void {
    const { nodes } = this;
    // The list of paths is optional. One that starts like a digest has two paths, and so is longer than a digest.
    const listed = body.remaining > 0 && !isAtDigest(body);
    for (let count = listed ? body.int() : 0; count > 0; count--) this.delete(body.span(this.path));
    for (const node of nodes.session(this.sessionId).nodes) {
      this.childRemoved(nodes.tree.nodes.parentOf(node));
      nodes.remove(node);
    }
    nodes.sessions.delete(this.sessionId);
  }
}

function isAtDigest({ remaining, memory, at }: Reader): boolean {
  return remaining === DIGEST_BYTES && memory.view.getInt32(at) === DIGEST_VERSION;
}
