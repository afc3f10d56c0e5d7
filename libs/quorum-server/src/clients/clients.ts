import { type Clock, formatAddress, type Host, type Random, type Socket, type SocketHandler } from '@quorate/host';
import { type ConnectRequest, ErrorCode, type Reader, SESSION_PASSWORD_BYTES, Writer } from '@quorate/protocol';
import {
  applyTransaction,
  connectionOf,
  type DataTree,
  Reads,
  type Session,
  type SessionListener,
  type VirtualNodes,
  Watches,
} from '@quorate/tree';
import { LEASE_MS, TICK_MS } from '@quorate/zab';
import type { Settings } from '../config/options';
import type { EventLoop } from '../event-loop';
import type { Command } from '../monitoring/word-reply';
import { randomId } from '../random-id';
import type { ReplicatedState, TreeUser } from '../replicated-state';
import type { Submitter } from '../requests';
import { provenBy } from '../session-password';
import { Connection } from './connection';
import { GREETING_TIMEOUT_MS } from './limits';
import { OutputPool } from './output-pool';
import { Ration } from './ration';
import { Traffic } from './traffic';

/** Long enough that an election, or a start among running peers, does not count as a lost quorum. */
const READ_ONLY_AFTER_MS = 2000;
const MAX_WARNINGS_PER_TICK = 2;
const IGNORED: SocketHandler = { onData: () => undefined, onClose: () => undefined };

/** What a member says about itself, as opposed to what its tree holds. */
export interface SelfDescription {
  /** Null if these bytes are no four-letter word. */
  commandFor(word: string): Command | null;
  readonly virtualNodes: VirtualNodes;
}

/** A member's client connections, and what they share. */
export class Clients implements TreeUser, SessionListener {
  tree!: DataTree;
  reads!: Reads;
  /** Null between leaders, when writes wait. */
  submitter: Submitter | null = null;
  readonly clock: Clock;
  readonly random: Random;
  readonly startedMs: number;
  /** False while the tree may be wrong or incomplete. */
  isSound: () => boolean = () => true;
  readonly connections = new Map<number, Connection>();
  /** Heard from or answered since the leader was last told. */
  readonly active = new Set<Connection>();
  readonly watches: Watches;
  readonly ration: Ration;
  readonly outputs = new OutputPool();
  readonly traffic = new Traffic();

  private leaseEndMs = -Infinity;
  private readonly countByAddress = new Map<string, number>();
  /** The connections whose clients closed them, until their sessions move or end. Each new leader is told again. */
  private readonly lostIds = new Set<number>();
  private readonly reply = new Writer();
  /** The connection of the last transaction, since a pipeline's writes come in runs. */
  private lastWriter: Connection | undefined;
  private lastDetached: Connection | undefined;
  private warnings = 0;
  private reviewedVersion = 0;

  constructor(
    host: Host,
    readonly settings: Settings,
    readonly loop: EventLoop,
    private readonly state: ReplicatedState,
    private readonly description: SelfDescription,
  ) {
    this.clock = host.clock;
    this.random = host.random;
    this.watches = new Watches(settings.maxWatches);
    this.ration = new Ration(host.clock);
    this.startedMs = host.clock.monotonicMs();
    state.user = this;
    this.onTreeReplaced();
  }

  accept(socket: Socket): SocketHandler {
    const { host } = socket.remote;
    const { maxClientCnxns, maxCnxns } = this.settings;
    const count = this.countByAddress.get(host) ?? 0;
    const full = maxCnxns > 0 && this.connections.size >= maxCnxns;
    if (full || (maxClientCnxns > 0 && count >= maxClientCnxns)) {
      const [whose, key] = full ? ['the server', 'maxCnxns'] : ['that address', 'maxClientCnxns'];
      this.warn(`Refused a connection from ${host}: ${whose} has all that it may. To allow more, raise ${key}.`);
      socket.destroy();
      return IGNORED;
    }
    this.countByAddress.set(host, count + 1);
    const connection = new Connection(randomId(this.random), socket, this);
    this.connections.set(connection.id, connection);
    return connection;
  }

  /** Any answer tells a client that its session lives, and only a quorum's lease makes that true. */
  hasLease(nowMs = this.clock.monotonicMs()): boolean {
    return nowMs < this.leaseEndMs;
  }

  extendLease(endMs: number): void {
    if (endMs <= this.leaseEndMs) return;
    const lapsed = !this.hasLease();
    this.leaseEndMs = endMs;
    if (!lapsed) return;
    for (const connection of this.connections.values()) {
      if (connection.readOnly) connection.close();
      else connection.wake();
    }
  }

  get isReadOnly(): boolean {
    const lapsedMs = this.clock.monotonicMs() - Math.max(this.leaseEndMs, this.startedMs);
    return this.settings.readOnlyModeEnabled && lapsedMs > READ_ONLY_AFTER_MS && this.isSound();
  }

  /** A session for a client that accepts read-only service. A new one is unknown to the ensemble, and has the key 0. */
  readOnlySession({
    readOnly,
    lastZxidSeen,
    sessionId,
    password,
  }: ConnectRequest): Omit<Session, 'attachment'> | undefined {
    if (readOnly !== true || !this.isReadOnly || lastZxidSeen > this.tree.zxid) return undefined;
    if (sessionId === 0n) {
      return { key: 0, id: -BigInt(randomId(this.random)), password: this.random.bytes(SESSION_PASSWORD_BYTES) };
    }
    return provenBy(password, this.tree.sessions.withId(sessionId));
  }

  /** Closes every connection, and takes no session until there is a new lease. */
  revokeLease(): void {
    this.leaseEndMs = -Infinity;
    this.closeAll();
  }

  submitTo(submitter: Submitter): void {
    this.submitter = submitter;
    for (const connection of this.connections.values()) connection.resubmit();
    for (const id of this.lostIds) submitter.socketLost(id);
  }

  onSocketLost({ id, sessionKey }: Connection): void {
    if (sessionKey !== 0) this.lostIds.add(id);
    this.submitter?.socketLost(id);
  }

  takeActiveIds(): number[] {
    const nowMs = this.clock.monotonicMs();
    for (const connection of this.active) connection.reportedMs = nowMs;
    const ids = Array.from(this.active, ({ id }) => id);
    this.active.clear();
    return ids;
  }

  tick(): void {
    const nowMs = this.clock.monotonicMs();
    const { isReadOnly } = this;
    let bufferedBytes = 0;
    this.warnings = 0;
    for (const connection of this.connections.values()) {
      connection.decoder.shrink();
      connection.queue.shrink();
      bufferedBytes += connection.bufferedBytes;
      if (connection.readOnly) {
        if (nowMs - connection.lastHeardMs > connection.timeoutMs) connection.close();
        continue;
      }
      // With two thirds of its timeout left, a client can still reach a member that has a quorum.
      const overdue = connection.isGreeting
        ? nowMs - connection.lastHeardMs > GREETING_TIMEOUT_MS
        : nowMs - this.leaseEndMs > Math.max(connection.timeoutMs / 3 - LEASE_MS - TICK_MS, 0);
      if (overdue || (isReadOnly && !connection.isGreeting)) connection.close();
    }
    if (bufferedBytes > this.settings.maxBufferedBytes) this.shed(bufferedBytes - this.settings.maxBufferedBytes);
  }

  apply(zxid: number, txn: Reader): void {
    const connectionId = connectionOf(txn);
    if (this.lastWriter?.id !== connectionId) this.lastWriter = this.connections.get(connectionId);
    const { lastWriter: connection, reply } = this;
    if (connection === undefined) {
      applyTransaction(this.tree, zxid, txn, null, this);
    } else {
      connection.beforeCommit();
      // The body waits here, because the events of a change go before its reply.
      reply.clear();
      const attaching = connection.sessionKey === 0;
      const error = applyTransaction(this.tree, zxid, txn, reply, this);
      if (!attaching || connection.sessionKey === 0) connection.onCommitted(zxid, error, reply);
    }
    this.lastDetached?.close();
    this.lastDetached = undefined;
  }

  /** Ends the sessions from which a change of the policy has taken something. */
  afterBatch(): void {
    const { version } = this.tree.policy;
    if (version === this.reviewedVersion) return;
    this.reviewedVersion = version;
    for (const connection of this.connections.values()) {
      if (connection.authentication.review()) continue;
      this.onBadClient(connection, 'its access has been revoked');
      this.submitter?.expel(connection.id);
      connection.close();
    }
  }

  sessionAttached(session: Session): void {
    this.connections.get(session.attachment.connectionId)?.onAttached(session);
  }

  sessionDetached({ attachment }: Session): void {
    this.lostIds.delete(attachment.connectionId);
    this.lastDetached = this.connections.get(attachment.connectionId);
  }

  /** A snapshot skips events and replies, so clients must reconnect and compare. */
  onTreeReplaced(): void {
    this.closeAll();
    this.lostIds.clear();
    this.tree = this.state.tree;
    this.tree.listener = this.watches;
    this.watches.policy = this.tree.policy;
    this.reads = new Reads(this.tree, this.watches, (path, client) => this.description.virtualNodes(path, client));
  }

  commandFor(word: string): Command | null {
    return this.description.commandFor(word);
  }

  onBadClient({ socket }: Connection, reason: string): void {
    this.warn(`Closed the connection from ${formatAddress(socket.remote)}: ${reason}.`);
  }

  onSessionRefused(connection: Connection, error: ErrorCode): void {
    const full = 'the ensemble has all the sessions that it may. To allow more, raise maxSessions on every member';
    const ahead = 'it has seen a later state than this ensemble has';
    this.onBadClient(connection, error === ErrorCode.QuotaExceeded ? full : ahead);
  }

  onWatchRefused({ socket }: Connection): void {
    this.warn(`Refused a watch of ${formatAddress(socket.remote)}: it has its share. To allow more, raise maxWatches.`);
  }

  onClosed(connection: Connection): void {
    const { host } = connection.socket.remote;
    const count = this.countByAddress.get(host) ?? 1;
    if (count > 1) this.countByAddress.set(host, count - 1);
    else this.countByAddress.delete(host);
    this.connections.delete(connection.id);
    this.watches.removeAll(connection);
    if (this.lastWriter === connection) this.lastWriter = undefined;
  }

  /** Sends what is already answered, and no more. */
  closeAll(): void {
    for (const connection of this.connections.values()) {
      connection.close();
      connection.flush();
    }
  }

  /** Frees memory at the cost of the connections that hold the most. Their sessions live on. */
  private shed(excessBytes: number): void {
    const holders = Array.from(this.connections.values(), (one) => [one, one.bufferedBytes] as const);
    for (const [connection, bytes] of holders.sort((a, b) => b[1] - a[1])) {
      this.onBadClient(connection, `it holds ${bytes} bytes, and all connections together exceed maxBufferedBytes`);
      connection.destroy();
      if ((excessBytes -= bytes) <= 0) return;
    }
  }

  private warn(message: string): void {
    if (this.warnings++ < MAX_WARNINGS_PER_TICK) this.settings.log('warn', message);
  }
}
