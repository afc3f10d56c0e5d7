import { NO_BYTES, type Reader, Span, Writer } from '@quorate/protocol';
import { hashBytes } from './hash';
import type { NodeId } from './node-table';

/** The connection that a session last opened or resumed on. The leader takes its writes from that one alone. */
export interface Attachment {
  /** Random, so that it is unique across members and restarts. */
  readonly connectionId: number;
  readonly memberId: number;
  readonly timeoutMs: number;
  readonly clientAddress: string;
}

export interface Session {
  /** The zxid that opened it. Transactions name a session by this number, which needs no BigInt. */
  readonly key: number;
  /** What clients call it. */
  readonly id: bigint;
  readonly password: Buffer;
  readonly attachment: Attachment;
}

export function writeAttachment(out: Writer, { connectionId, memberId, timeoutMs, clientAddress }: Attachment): Writer {
  return out.long(connectionId).int(memberId).int(timeoutMs).string(clientAddress);
}

export function readAttachment(from: Reader): Attachment {
  return { connectionId: from.long(), memberId: from.int(), timeoutMs: from.int(), clientAddress: from.string() };
}

export function writeSession(out: Writer, session: Session): Writer {
  return writeAttachment(out.long(session.key).bigint(session.id).buffer(session.password), session.attachment);
}

export function readSession(from: Reader): Session {
  return { key: from.long(), id: from.bigint(), password: from.buffer() ?? NO_BYTES, attachment: readAttachment(from) };
}

function hashOf(session: Session | undefined): number {
  if (session === undefined) return 0;
  const { memory, length } = Span.of(writeSession(new Writer(), session).written());
  return hashBytes(memory, 0, length, 0);
}

const NO_NODES: ReadonlySet<NodeId> = new Set();

/** The ensemble's live sessions, and the nodes that they own. */
export class SessionTable {
  digest = 0;
  private readonly sessions = new Map<number, Session>();
  private readonly ephemerals = new Map<number, Set<NodeId>>();

  get size(): number {
    return this.sessions.size;
  }

  get ephemeralCount(): number {
    let count = 0;
    for (const owned of this.ephemerals.values()) count += owned.size;
    return count;
  }

  all(): Iterable<Session> {
    return this.sessions.values();
  }

  get(key: number): Session | undefined {
    return this.sessions.get(key);
  }

  /** It looks through all of them. */
  withId(id: bigint): Session | undefined {
    return [...this.all()].find((session) => session.id === id);
  }

  put(session: Session): void {
    this.digest = (this.digest - hashOf(this.sessions.get(session.key)) + hashOf(session)) | 0;
    this.sessions.set(session.key, session);
  }

  remove(key: number): void {
    this.digest = (this.digest - hashOf(this.sessions.get(key))) | 0;
    this.sessions.delete(key);
    this.ephemerals.delete(key);
  }

  ownedBy(key: number): ReadonlySet<NodeId> {
    return this.ephemerals.get(key) ?? NO_NODES;
  }

  own(key: number, node: NodeId): void {
    const owned = this.ephemerals.get(key);
    if (owned === undefined) this.ephemerals.set(key, new Set([node]));
    else owned.add(node);
  }

  disown(key: number, node: NodeId): void {
    this.ephemerals.get(key)?.delete(node);
  }
}
