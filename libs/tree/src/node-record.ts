import {
  copyBytes,
  getLong,
  type Memory,
  NO_MEMORY,
  setLong,
  SLASH,
  type Span,
  StatAt,
  type Writer,
} from '@quorate/protocol';
import { hashBytes, mix } from './hash';

export enum NodeKind {
  Persistent = 0,
  Ephemeral = 1,
  Container = 2,
  Ttl = 3,
}

/** A record is this header, the path and the data. Snapshots hold records as they are. */
enum At {
  AclId = 0,
  ContentHash = 4,
  /** The path's length, above {@link SHAPE_BITS} bits for the kind and the flags. */
  Shape = 8,
  Lifetime = 12,
  Stat = 20,
  Path = 88,
}

const KIND_MASK = 0b0011;
const NULL_DATA = 0b0100;
const OUT_OF_SEQUENCE_NUMBERS = 0b1000;
const SHAPE_BITS = 4;

export const MAX_CREATIONS = 0x7fff_ffff;

export function recordSize(pathLength: number, dataLength: number): number {
  return At.Path + pathLength + Math.max(dataLength, 0);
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
    return recordSize(this.pathLength, this.stat(StatAt.DataLength));
  }

  get aclId(): number {
    return this.int(At.AclId);
  }

  set aclId(id: number) {
    this.setInt(At.AclId, id);
  }

  get kind(): NodeKind {
    return this.int(At.Shape) & KIND_MASK;
  }

  /** An ephemeral node's session key, or a TTL node's time to live in milliseconds. */
  get lifetime(): number {
    return getLong(this.memory.view, this.at + At.Lifetime);
  }

  /** How many children were ever created here: the suffix of the next sequential one. */
  get creations(): number {
    if (this.int(At.Shape) & OUT_OF_SEQUENCE_NUMBERS) return MAX_CREATIONS;
    // cversion is creations plus deletions, and numChildren is their difference.
    return (this.stat(StatAt.Cversion) + this.stat(StatAt.NumChildren)) >>> 1;
  }

  set creations(count: number) {
    this.setStat(StatAt.Cversion, 2 * count - this.stat(StatAt.NumChildren));
    this.setFlag(OUT_OF_SEQUENCE_NUMBERS, count < 0 || count === MAX_CREATIONS);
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
    return into.set(this.memory, this.at + At.Path, this.pathLength);
  }

  data(into: Span): Span {
    return into.set(this.memory, this.at + At.Path + this.pathLength, this.stat(StatAt.DataLength));
  }

  /** Whether `length` bytes from a file are one record, with an absolute path. */
  isWhole(length: number): boolean {
    const fits = length > At.Path && this.pathLength > 0 && this.stat(StatAt.DataLength) >= 0 && this.size === length;
    return fits && this.memory.bytes[this.at + At.Path] === SLASH;
  }

  hasPath(path: Span): boolean {
    return this.pathLength === path.length && path.matches(this.memory, this.at + At.Path);
  }

  /** Fills a new block with a path and a zeroed header. */
  initialize(path: Span): void {
    for (let at = 0; at < At.Path; at += 4) this.setInt(at, 0);
    this.setInt(At.Shape, path.length << SHAPE_BITS);
    copyBytes(path.memory, path.start, this.memory, this.at + At.Path, path.length);
  }

  setKind(kind: NodeKind, lifetime: number): void {
    this.setInt(At.Shape, (this.int(At.Shape) & ~KIND_MASK) | kind);
    setLong(this.memory.view, this.at + At.Lifetime, lifetime);
  }

  setOwner(sessionId: bigint): void {
    this.memory.view.setBigInt64(this.at + At.Stat + StatAt.EphemeralOwner, sessionId);
  }

  /** The block must have room. */
  setData(data: Span): void {
    const length = Math.max(data.length, 0);
    this.setFlag(NULL_DATA, data.length < 0);
    copyBytes(data.memory, data.start, this.memory, this.at + At.Path + this.pathLength, length);
    this.setStat(StatAt.DataLength, length);
    this.rehashContent();
  }

  childrenChanged(delta: 1 | -1, zxid: number): void {
    this.setStat(StatAt.Cversion, this.stat(StatAt.Cversion) + 1);
    this.setStat(StatAt.NumChildren, this.stat(StatAt.NumChildren) + delta);
    this.setLongStat(StatAt.Pzxid, zxid);
    if (this.creations === MAX_CREATIONS) this.setFlag(OUT_OF_SEQUENCE_NUMBERS, true);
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

  /** Reads from the record's first cache lines. The caller must keep the result, or the compiler drops the reads. */
  prefetch(): number {
    const { bytes } = this.memory;
    let seen = 0;
    for (let at = this.at; at < this.at + 256 && at < bytes.length; at += 64) seen |= bytes[at];
    return seen;
  }

  writeStat(out: Writer): void {
    out.copy(this.memory, this.at + At.Stat, StatAt.End);
  }

  writeData(out: Writer): void {
    const length = this.stat(StatAt.DataLength);
    out.int(this.int(At.Shape) & NULL_DATA ? -1 : length);
    out.copy(this.memory, this.at + At.Path + this.pathLength, length);
  }

  private get pathLength(): number {
    return this.int(At.Shape) >>> SHAPE_BITS;
  }

  private setFlag(flag: number, on: boolean): void {
    this.setInt(At.Shape, (this.int(At.Shape) & ~flag) | (on ? flag : 0));
  }

  private int(field: number): number {
    return this.memory.view.getInt32(this.at + field);
  }

  private setInt(field: number, value: number): void {
    this.memory.view.setInt32(this.at + field, value);
  }
}
