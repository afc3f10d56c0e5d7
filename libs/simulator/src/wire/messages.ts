/**
 * ZooKeeper's client protocol as plain values. The simulator has its own copy of the protocol, so that a mistake in the
 * codec that the server and the client share cannot cancel itself out. Node data is text, one character per byte.
 */

export const ERROR = {
  ok: 0,
  rolledBack: -2,
  noNode: -101,
  badVersion: -103,
  noChildrenForEphemerals: -108,
  nodeExists: -110,
  notEmpty: -111,
  notReadOnly: -119,
  noWatcher: -121,
} as const;

/** In the order of their numbers on the wire. */
export const MODES = [
  'persistent',
  'ephemeral',
  'persistentSequential',
  'ephemeralSequential',
  'container',
  'ttl',
  'ttlSequential',
] as const;
export type Mode = (typeof MODES)[number];

export interface Stat {
  czxid: number;
  mzxid: number;
  ctime: number;
  mtime: number;
  version: number;
  cversion: number;
  aversion: number;
  ephemeralOwner: bigint;
  dataLength: number;
  numChildren: number;
  pzxid: number;
}

/** Each entry is `perms:scheme:id`. */
export type Acl = readonly string[];
export const OPEN_ACL: Acl = ['31:world:anyone'];

export type Change =
  | { op: 'create'; path: string; data: string; acl: Acl; mode: Mode; ttlMs?: number; withStat: boolean }
  | { op: 'setData'; path: string; data: string; version: number }
  | { op: 'setAcl'; path: string; acl: Acl; version: number }
  | { op: 'delete' | 'check'; path: string; version: number };

export type Write =
  | Change
  | { op: 'multi'; steps: Change[] }
  | { op: 'sync'; path: string }
  | { op: 'closeSession' }
  | { op: 'reconfig'; members: string };

export interface NodeRead {
  op: 'exists' | 'getData' | 'getChildren' | 'getChildren2';
  path: string;
  watch: boolean;
}

export const WATCH_LISTS = ['data', 'exist', 'children', 'persistent', 'recursive'] as const;
export type WatchList = (typeof WATCH_LISTS)[number];

export type Read =
  | NodeRead
  | { op: 'getAcl'; path: string }
  | { op: 'multiRead'; steps: NodeRead[] }
  | { op: 'addWatch'; path: string; recursive: boolean }
  | { op: 'removeWatches'; path: string; type: number }
  | { op: 'setWatches'; seenZxid: number; paths: Record<WatchList, string[]> }
  | { op: 'ping' };

export type Request = Write | Read;

const WRITES: ReadonlySet<Request['op']> = new Set([
  'create',
  'setData',
  'setAcl',
  'delete',
  'multi',
  'sync',
  'closeSession',
  'reconfig',
] as const);

/** Whether the request takes a place in the committed history. */
export function isWrite(request: Request): request is Write {
  return WRITES.has(request.op);
}

export interface Result {
  error: number;
  path?: string;
  data?: string;
  /** Sorted. */
  children?: string[];
  acl?: Acl;
  stat?: Stat;
  steps?: Result[];
}

/** In the order of their numbers on the wire, from 1. */
export const EVENT_TYPES = ['created', 'deleted', 'dataChanged', 'childrenChanged'] as const;

export interface WatchEvent {
  type: (typeof EVENT_TYPES)[number];
  path: string;
}

export interface Handshake {
  /** In a request, 0n asks for a new session. */
  sessionId: bigint;
  password: string;
  /** In a reply, 0 says that the session is gone. */
  timeoutMs: number;
  /** In a request, the client accepts a member without a quorum. In a reply, it has got one. */
  readOnly?: boolean;
}

export const hex = (value: number | bigint): string => `0x${value.toString(16)}`;
