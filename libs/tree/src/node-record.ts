import { copyBytes, getLong, type Memory, NO_MEMORY, setLong, type Span, StatAt, type Writer } from '@quorate/protocol';
import { hashBytes, mix } from './hash';

export enum NodeKind {
  Persistent = 0,
  Ephemeral = 1,
  Container = 2,
  Ttl = 3,
}

/** A record is this header, the path, and the data with its length. Snapshots hold records as they are. */
enum At {
  AclId = 0,
  PathLength = 4,
  ContentHash = 8,
  Kind = 12,
  Lifetime = 16,
  Creations = 24,
  Stat = 28,
  Path = 96,
}

export const MAX_CREATIONS = 0x7fff_ffff;

export function recordSize(pathLength: number, dataLength: number): number {
  return At.Path + pathLength + 4 + Math.max(dataLength, 0);
}

/** Versions wrap as ZooKeeper's do, but skip -1, which in a request means "any". */
export function nextVersion(version: number): number {
  return version === -2 ? 0 : (version + 1) | 0;
}

/** A movable view of one znode's bytes. Its Stat and data are kept as the wire has them, so a read is two copies. */
export class NodeRecord {
  memory: Memory = NO_MEMORY;
  at = 0;

  moveTo(memory: Memory, at: number): this {
    this.memory = memory;
    this.at = at;
    return this;
  }

  get size(): number {
    return recordSize(this.int(At.PathLength), this.stat(StatAt.DataLength));
  }

  get aclId(): number {
    return this.int(At.AclId);
  }

  set aclId(id: number) {
    this.setInt(At.AclId, id);
  }

  get kind(): NodeKind {
    return this.int(At.Kind);
  }

  /** An ephemeral node's session key, or a TTL node's time to live in milliseconds. */
  get lifetime(): number {
    return getLong(this.memory.view, this.at + At.Lifetime);
  }

  /** How many children were ever created here: the suffix of the next sequential one. */
  get creations(): number {
    return this.int(At.Creations);
  }

  set creations(count: number) {
    this.setInt(At.Creations, count);
  }

  get owner(): bigint {
    return this.memory.view.getBigInt64(this.at + At.Stat + StatAt.EphemeralOwner);
  }

  stat(field: StatAt): number {
    return this.int(At.Stat + field);
  }

  setStat(field: StatAt, value: number): void {
    this.setInt(At.Stat + field, value);
  }

  longStat(field: StatAt): number {
    return getLong(this.memory.view, this.at + At.Stat + field);
  }

  setLongStat(field: StatAt, value: number): void {
    setLong(this.memory.view, this.at + At.Stat + field, value);
  }

  path(into: Span): Span {
    return into.set(this.memory, this.at + At.Path, this.int(At.PathLength));
  }

  data(into: Span): Span {
    return into.set(this.memory, this.at + At.Path + this.int(At.PathLength) + 4, this.stat(StatAt.DataLength));
  }

  hasPath(path: Span): boolean {
    return this.int(At.PathLength) === path.length && path.matches(this.memory, this.at + At.Path);
  }

  /** Fills a new block with a path and a zeroed header. */
  initialize(path: Span): void {
    for (let at = 0; at < At.Path; at += 4) this.setInt(at, 0);
    this.setInt(At.PathLength, path.length);
    copyBytes(path.memory, path.start, this.memory, this.at + At.Path, path.length);
  }

  setKind(kind: NodeKind, lifetime: number): void {
    this.setInt(At.Kind, kind);
    setLong(this.memory.view, this.at + At.Lifetime, lifetime);
  }

  setOwner(sessionId: bigint): void {
    this.memory.view.setBigInt64(this.at + At.Stat + StatAt.EphemeralOwner, sessionId);
  }

  /** The block must have room. */
  setData(data: Span): void {
    const dataAt = At.Path + this.int(At.PathLength);
    const length = Math.max(data.length, 0);
    this.setInt(dataAt, data.length);
    copyBytes(data.memory, data.start, this.memory, this.at + dataAt + 4, length);
    this.setStat(StatAt.DataLength, length);
    this.rehashContent();
  }

  childrenChanged(delta: 1 | -1, zxid: number): void {
    if (delta === 1 && this.creations < MAX_CREATIONS) this.setInt(At.Creations, this.creations + 1);
    this.setStat(StatAt.Cversion, this.stat(StatAt.Cversion) + 1);
    this.setStat(StatAt.NumChildren, this.stat(StatAt.NumChildren) + delta);
    this.setLongStat(StatAt.Pzxid, zxid);
  }

  /** Path and data are hashed apart from the header, so that a new child does not rehash its parent's data. */
  rehashContent(): void {
    this.setInt(At.ContentHash, hashBytes(this.memory, this.at + At.Path, this.size - At.Path, 0));
  }

  /** Covers all that members must agree on, which leaves out the ACL's local id. */
  hash(aclHash: number): number {
    let hash = aclHash;
    for (let at = At.ContentHash; at < At.Path; at += 4) hash = mix(hash, this.int(at));
    return hash;
  }

  writeStat(out: Writer): void {
    out.copy(this.memory, this.at + At.Stat, StatAt.End);
  }

  writeData(out: Writer): void {
    out.copy(this.memory, this.at + At.Path + this.int(At.PathLength), 4 + this.stat(StatAt.DataLength));
  }

  private int(field: number): number {
    return this.memory.view.getInt32(this.at + field);
  }

  private setInt(field: number, value: number): void {
    this.memory.view.setInt32(this.at + field, value);
  }
}
