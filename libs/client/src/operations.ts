import {
  type Acl,
  ANY_VERSION,
  CreateMode,
  NO_BYTES,
  Op,
  OPEN_ACL,
  type Reader,
  readStat,
  type Stat,
  writeAcl,
  type Writer,
} from '@quorate/protocol';
import type { Chroot } from './connect-string';
import { ClientError } from './errors';
import { type Call, ignore } from './request';

/** Text is stored as UTF-8. */
export type Data = string | Uint8Array;

export interface CreateOptions {
  /** Deleted when the session ends. */
  ephemeral?: boolean;
  /** The server appends a 10-digit counter to the name. */
  sequential?: boolean;
  /** Deleted some time after its last child is. */
  container?: boolean;
  /** Deleted once it has no children and its data has not been set for this long. */
  ttlMs?: number;
  /** Default: everyone may do everything. */
  acl?: readonly Acl[];
}

export interface VersionOption {
  /** Fail with BadVersion unless the znode has this version. Default: any. */
  version?: number;
}

export interface Created {
  /** With its counter, if it is sequential. */
  path: string;
  stat: Stat;
}

export interface NodeData {
  /** Empty for a znode without data. */
  data: Buffer;
  stat: Stat;
}

/** Servers are written as in zoo.cfg: `server.4=host:2888:3888;2181`. */
export type Reconfiguration = (
  { joining?: readonly string[]; leaving?: readonly number[] } | { members: readonly string[] }
) & {
  /** Fail with BadVersion unless the configuration has this version. Default: any. */
  version?: number;
};

const MAX_TTL_MS = 2 ** 40 - 1;

function badArgument(path: string, reason: string): ClientError {
  return new ClientError('BadArguments', `Invalid request for ${path}: ${reason}`, { path });
}

/** Bytes are copied, because a request is encoded later and the caller may reuse them. */
export function keep(path: string, data: Data): Data {
  if (typeof data === 'string') return data;
  if (ArrayBuffer.isView(data)) return Buffer.copyBytesFrom(data);
  throw badArgument(path, 'data must be a string or bytes');
}

function writeData(writer: Writer, data: Data): Writer {
  return typeof data === 'string' ? writer.string(data) : writer.buffer(data);
}

/** Anything else would be encoded as some other version, and could match it. */
function checkedVersion(path: string, version = ANY_VERSION): number {
  if ((version | 0) !== version) throw badArgument(path, `the version ${version} is not a 32-bit integer`);
  return version;
}

function createModeOf(path: string, { ephemeral, sequential, container, ttlMs }: CreateOptions): CreateMode {
  if (container) {
    if (ephemeral || sequential || ttlMs !== undefined) {
      throw badArgument(path, 'a container cannot be ephemeral or sequential, or have a TTL');
    }
    return CreateMode.Container;
  }
  if (ttlMs !== undefined) {
    if (ephemeral) throw badArgument(path, 'an ephemeral znode cannot have a TTL');
    if (!Number.isInteger(ttlMs) || ttlMs < 1 || ttlMs > MAX_TTL_MS) {
      throw badArgument(path, `ttlMs must be a whole number from 1 to ${MAX_TTL_MS}`);
    }
    return sequential ? CreateMode.TtlSequential : CreateMode.Ttl;
  }
  if (ephemeral) return sequential ? CreateMode.EphemeralSequential : CreateMode.Ephemeral;
  return sequential ? CreateMode.PersistentSequential : CreateMode.Persistent;
}

function write<T>(
  name: string,
  op: Op,
  path: string,
  encode: (writer: Writer) => unknown,
  decode: (reader: Reader) => T,
): Call<T> {
  return { name, path, isWrite: true, op, encode, decode };
}

export function createCall(chroot: Chroot, path: string, data: Data, options: CreateOptions): Call<Created> {
  const { acl = OPEN_ACL, ttlMs } = options;
  const serverPath = chroot.toServer(path, options.sequential);
  const mode = createModeOf(path, options);
  const kept = keep(path, data);
  const op = ttlMs !== undefined ? Op.CreateTtl : mode === CreateMode.Container ? Op.CreateContainer : Op.Create2;
  const encode = (writer: Writer): void => {
    writeAcl(writeData(writer.string(serverPath), kept), acl).int(mode);
    if (ttlMs !== undefined) writer.long(ttlMs);
  };
  return write('create', op, path, encode, (reader) => ({
    path: chroot.fromServer(reader.string()),
    stat: readStat(reader),
  }));
}

export function setDataCall(chroot: Chroot, path: string, data: Data, options: VersionOption): Call<Stat> {
  const serverPath = chroot.toServer(path);
  const version = checkedVersion(path, options.version);
  const kept = keep(path, data);
  const encode = (writer: Writer): Writer => writeData(writer.string(serverPath), kept).int(version);
  return write('setData', Op.SetData, path, encode, readStat);
}

export function setAclCall(chroot: Chroot, path: string, acl: readonly Acl[], options: VersionOption): Call<Stat> {
  const serverPath = chroot.toServer(path);
  const version = checkedVersion(path, options.version);
  const encode = (writer: Writer): Writer => writeAcl(writer.string(serverPath), acl).int(version);
  return write('setAcl', Op.SetAcl, path, encode, readStat);
}

export function versionCall(
  chroot: Chroot,
  name: 'delete' | 'check',
  path: string,
  options: VersionOption,
): Call<void> {
  const serverPath = chroot.toServer(path);
  const version = checkedVersion(path, options.version);
  const op = name === 'delete' ? Op.Delete : Op.Check;
  return write(name, op, path, (writer) => writer.string(serverPath).int(version), ignore);
}

export function reconfigCall(change: Reconfiguration): Call<NodeData> {
  const lists = 'members' in change ? [[], [], change.members] : [change.joining ?? [], change.leaving ?? [], []];
  const texts = lists.map((list) => (list.length === 0 ? null : Buffer.from(list.join())));
  const encode = (writer: Writer): void => {
    for (const text of texts) writer.buffer(text);
    writer.long(change.version ?? ANY_VERSION);
  };
  return write('reconfig', Op.Reconfig, '/zookeeper/config', encode, readNodeData);
}

export function readCall<T>(
  name: string,
  op: Op,
  path: string,
  encode: (writer: Writer) => unknown,
  decode: (reader: Reader) => T,
): Call<T> {
  return { name, path, isWrite: false, op, encode, decode };
}

export function readNodeData(reader: Reader): NodeData {
  return { data: reader.buffer() ?? NO_BYTES, stat: readStat(reader) };
}

export function readNames(reader: Reader): string[] {
  return reader.list(() => reader.string());
}
