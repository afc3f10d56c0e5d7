import { Op, Permission } from './codes';
import type { Reader } from './reader';
import { NO_BYTES, type Span } from './span';
import type { Writer } from './writer';

export interface Stat {
  czxid: number;
  mzxid: number;
  ctime: number;
  mtime: number;
  version: number;
  cversion: number;
  aversion: number;
  /** The id of the owning session, or 0n. */
  ephemeralOwner: bigint;
  dataLength: number;
  numChildren: number;
  pzxid: number;
}

/** Where each field of an encoded Stat lies. */
export enum StatAt {
  Czxid = 0,
  Mzxid = 8,
  Ctime = 16,
  Mtime = 24,
  Version = 32,
  Cversion = 36,
  Aversion = 40,
  EphemeralOwner = 44,
  DataLength = 52,
  NumChildren = 56,
  Pzxid = 60,
  End = 68,
}

export function readStat(reader: Reader): Stat {
  return {
    czxid: reader.long(),
    mzxid: reader.long(),
    ctime: reader.long(),
    mtime: reader.long(),
    version: reader.int(),
    cversion: reader.int(),
    aversion: reader.int(),
    ephemeralOwner: reader.bigint(),
    dataLength: reader.int(),
    numChildren: reader.int(),
    pzxid: reader.long(),
  };
}

export interface Identity {
  readonly scheme: string;
  readonly id: string;
}

export interface Acl extends Identity {
  /** A sum of {@link Permission} bits. */
  readonly perms: number;
}

export const OPEN_ACL: readonly Acl[] = [{ perms: Permission.All, scheme: 'world', id: 'anyone' }];

export function readAcl(reader: Reader): Acl[] {
  return reader.list(() => ({ perms: reader.int(), scheme: reader.string(), id: reader.string() }));
}

/** Points `into` at the next ACL, without decoding it. */
export function readAclSpan(reader: Reader, into: Span): Span {
  const start = reader.at;
  for (let count = reader.int(); count > 0; count--) {
    reader.skip(4);
    reader.span(into);
    reader.span(into);
  }
  return into.set(reader.memory, start, reader.at - start);
}

export function writeAcl(writer: Writer, acl: readonly Acl[]): Writer {
  return writer.list(acl, (_, { perms, scheme, id }) => writer.int(perms).string(scheme).string(id));
}

/** Starts an entry of a multi request or reply. Requests carry the error -1. */
export function writeMultiHeader(writer: Writer, op: Op, error: number): Writer {
  return writer.int(op).bool(false).int(error);
}

export function writeMultiEnd(writer: Writer): Writer {
  return writer.int(Op.Error).bool(true).int(-1);
}

/** The opcode of the next entry of a multi, or null at the end of the list. */
export function readMultiHeader(reader: Reader): Op | null {
  const op = reader.int();
  const done = reader.bool();
  reader.int();
  return done ? null : op;
}

export const SESSION_PASSWORD_BYTES = 16;

/** What the first frame holds, in both directions. A timeout of 0 in the reply means that the session is gone. */
export interface ConnectResponse {
  timeoutMs: number;
  /** 0n in a request asks for a new session. */
  sessionId: bigint;
  password: Buffer;
  /** Undefined where the byte is absent. A reply has it only if the request did. */
  readOnly: boolean | undefined;
}

export interface ConnectRequest extends ConnectResponse {
  lastZxidSeen: number;
}

const PROTOCOL_VERSION = 0;

export function readConnectRequest(reader: Reader): ConnectRequest {
  reader.int();
  return { lastZxidSeen: reader.long(), ...readSessionFields(reader) };
}

export function writeConnectRequest(writer: Writer, request: ConnectRequest): Writer {
  return writeSessionFields(writer.int(PROTOCOL_VERSION).long(request.lastZxidSeen), request);
}

export function readConnectResponse(reader: Reader): ConnectResponse {
  reader.int();
  return readSessionFields(reader);
}

export function writeConnectResponse(writer: Writer, response: ConnectResponse): Writer {
  return writeSessionFields(writer.int(PROTOCOL_VERSION), response);
}

function readSessionFields(reader: Reader): ConnectResponse {
  return {
    timeoutMs: reader.int(),
    sessionId: reader.bigint(),
    password: reader.buffer() ?? NO_BYTES,
    readOnly: reader.remaining > 0 ? reader.bool() : undefined,
  };
}

function writeSessionFields(writer: Writer, { timeoutMs, sessionId, password, readOnly }: ConnectResponse): Writer {
  writer.int(timeoutMs).bigint(sessionId).buffer(password);
  return readOnly === undefined ? writer : writer.bool(readOnly);
}
