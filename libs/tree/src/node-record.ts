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
import assert from 'node:assert/strict';
import { hashContent, mix } from './hash';

export enum NodeKind {
  Persistent = 0,
  Ephemeral = 1,
  Container = 2,
  Ttl = 3,
}

/**
 * A record is this header, the path and the data. Snapshots hold records as they are.
 *
 * Most znodes are plain: persistent, never a parent, and with their first ACL. Their Stat says nothing new after its
 * version, so their header ends there, and has the data's length in place of a lifetime.
 */
enum At {
  AclId = 0,
  ContentHash = 4,
  /** {@link PLAIN}, the path's length, and {@link SHAPE_BITS} bits for the kind and the flags. */
  Shape = 8,
  Lifetime = 12,
  Stat = 20,
  PlainPath = 56,
  Path = 88,
}

const KIND_MASK = 0b0011;
const NULL_DATA = 0b0100;
const OUT_OF_SEQUENCE_NUMBERS = 0b1000;
const SHAPE_BITS = 4;
const PLAIN = 1 << 31;

export const MAX_CREATIONS = 0x7fff_ffff;

export function headerSize(isPlain: boolean): number {
  return isPlain ? At.PlainPath : At.Path;
}

/** The data's length has no fixed place, so {@link NodeRecord.dataLength} gives it. */
export type StatField = Exclude<StatAt, StatAt.DataLength>;

/** Versions wrap as ZooKeeper's do, but skip -1, which in a request means "any". */
export function nextVersion(version: number): number {
  return version === -2 ? 0 : (version + 1) | 0;
}

/** A movable view of one znode's bytes. Its Stat and data are kept as the wire has them, so a read only copies. */
export class NodeRecord {
  memory: Memory = NO_MEMORY;
  at = 0;

  moveTo(memory: Memory, at: number): this {
    this.memory = memory;
    this.at = at;
    return this;
  }

  get isPlain(): boolean {
    return this.int(At.Shape) < 0;
  }

  /** Whether a plain record could stand for this one. */
  get couldBePlain(): boolean {
    const childless = this.stat(StatAt.Cversion) === 0 && this.stat(StatAt.NumChildren) === 0;
    const untouched = this.stat(StatAt.Aversion) === 0 && this.longStat(StatAt.Pzxid) === this.longStat(StatAt.Czxid);
    return this.kind === NodeKind.Persistent && childless && untouched;
  }

  /** The size of the path and the data. */
  get contentSize(): number {
    return this.pathLength + this.dataLength;
  }

  get size(): number {
    return headerSize(this.isPlain) + this.contentSize;
  }

  get dataLength(): number {
    return this.int(this.dataLengthField);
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
    return this.isPlain ? 0 : getLong(this.memory.view, this.at + At.Lifetime);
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
    return this.isPlain ? 0n : this.memory.view.getBigInt64(this.at + At.Stat + StatAt.EphemeralOwner);
  }

  stat(field: StatField): number {
    return this.lacks(field) ? 0 : this.int(At.Stat + field);
  }

  setStat(field: StatField, value: number): void {
    this.setInt(this.placeFor(field), value);
  }

  longStat(field: StatField): number {
    return getLong(this.memory.view, this.at + At.Stat + (this.lacks(field) ? StatAt.Czxid : field));
  }

  setLongStat(field: StatField, value: number): void {
    setLong(this.memory.view, this.at + this.placeFor(field), value);
  }

  path(into: Span): Span {
    return into.set(this.memory, this.pathStart, this.pathLength);
  }

  data(into: Span): Span {
    return into.set(this.memory, this.pathStart + this.pathLength, this.dataLength);
  }

  /** Whether `length` bytes from a file are one record, with an absolute path. */
  isWhole(length: number): boolean {
    if (length <= At.PlainPath || length <= headerSize(this.isPlain)) return false;
    if (this.isPlain && this.kind !== NodeKind.Persistent) return false;
    const fits = this.pathLength > 0 && this.dataLength >= 0 && this.size === length;
    return fits && this.memory.bytes[this.pathStart] === SLASH;
  }

  hasPath(path: Span): boolean {
    return this.pathLength === path.length && path.matches(this.memory, this.pathStart);
  }

  /** Fills a new block with a path and a zeroed header. */
  initialize(path: Span, isPlain: boolean): void {
    for (let at = 0, end = headerSize(isPlain); at < end; at += 4) this.setInt(at, 0);
    this.setInt(At.Shape, (path.length << SHAPE_BITS) | (isPlain ? PLAIN : 0));
    copyBytes(path.memory, path.start, this.memory, this.pathStart, path.length);
  }

  /** Fills a new block with the same znode as `source`, in the other form. */
  convertFrom(source: NodeRecord): void {
    const isPlain = !source.isPlain;
    this.memory.bytes.fill(0, this.at, this.at + headerSize(isPlain));
    copyBytes(source.memory, source.at, this.memory, this.at, At.Lifetime);
    copyBytes(source.memory, source.at + At.Stat, this.memory, this.at + At.Stat, StatAt.Cversion);
    this.setFlag(PLAIN, isPlain);
    this.setInt(this.dataLengthField, source.dataLength);
    if (!isPlain) this.setLongStat(StatAt.Pzxid, source.longStat(StatAt.Czxid));
    copyBytes(source.memory, source.pathStart, this.memory, this.pathStart, source.contentSize);
  }

  /** The record must not be plain. */
  setKind(kind: NodeKind, lifetime: number): void {
    this.setInt(At.Shape, (this.int(At.Shape) & ~KIND_MASK) | kind);
    setLong(this.memory.view, this.at + At.Lifetime, lifetime);
  }

  setOwner(sessionId: bigint): void {
    this.memory.view.setBigInt64(this.at + this.placeFor(StatAt.EphemeralOwner), sessionId);
  }

  /** The block must have room. */
  setData(data: Span): void {
    const length = Math.max(data.length, 0);
    this.setFlag(NULL_DATA, data.length < 0);
    copyBytes(data.memory, data.start, this.memory, this.pathStart + this.pathLength, length);
    this.setInt(this.dataLengthField, length);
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
    this.setInt(At.ContentHash, hashContent(this.memory, this.pathStart, this.contentSize));
  }

  /** Covers all that members must agree on, which leaves out the ACL's local id. */
  hash(aclHash: number): number {
    let hash = aclHash;
    for (let at = At.ContentHash, end = headerSize(this.isPlain); at < end; at += 4) hash = mix(hash, this.int(at));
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
    if (!this.isPlain) return void out.copy(this.memory, this.at + At.Stat, StatAt.End);
    const start = out.reserve(StatAt.End);
    const { view } = out.memory;
    copyBytes(this.memory, this.at + At.Stat, out.memory, start, StatAt.Cversion);
    for (let at = StatAt.Cversion; at < StatAt.Pzxid; at += 8) view.setFloat64(start + at, 0);
    view.setInt32(start + StatAt.DataLength, this.dataLength);
    view.setInt32(start + StatAt.Pzxid, this.int(At.Stat + StatAt.Czxid));
    view.setInt32(start + StatAt.Pzxid + 4, this.int(At.Stat + StatAt.Czxid + 4));
  }

  writeData(out: Writer): void {
    const length = this.dataLength;
    out.int(this.int(At.Shape) & NULL_DATA ? -1 : length);
    out.copy(this.memory, this.pathStart + this.pathLength, length);
  }

  private get pathStart(): number {
    return this.at + headerSize(this.isPlain);
  }

  private get pathLength(): number {
    return (this.int(At.Shape) & ~PLAIN) >> SHAPE_BITS;
  }

  private get dataLengthField(): number {
    return this.isPlain ? At.Lifetime : At.Stat + StatAt.DataLength;
  }

  private lacks(field: StatField): boolean {
    return field > StatAt.Version && this.isPlain;
  }

  private placeFor(field: StatField): number {
    if (this.lacks(field)) assert.fail('a plain record has no room for this field');
    return At.Stat + field;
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
