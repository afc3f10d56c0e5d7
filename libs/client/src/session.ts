import { setMaxListeners } from 'node:events';
import { type Address, type Clock, formatAddress, type Timer } from '@quorate/host';
import { type ConnectResponse, Op, SESSION_PASSWORD_BYTES } from '@quorate/protocol';
import { Backlog } from './backlog';
import { Connection, type ConnectionListener } from './connection';
import { ClientError, type ClientErrorCode, hasCode, requestError } from './errors';
import { fourLetterWord } from './four-letter-word';
import type { Credential, Settings } from './options';
import { authCall, type Call, ignore, plainCall, Request } from './request';
import { ServerList } from './server-list';
import type { WatchTable } from './watches';

/**
 * - `connecting`: there is no session yet.
 * - `suspended`: the connection is down, and the session may still be alive.
 * - `readOnly`: connected to a server without a quorum, which does not keep the session alive.
 * - `lost`: the session is over, and its ephemeral znodes are gone or will be. A new one is being opened.
 */
export type ConnectionState = 'connecting' | 'connected' | 'suspended' | 'readOnly' | 'lost' | 'closed';

/** As shares of the session timeout, which leaves the last third for finding another server. */
const PING_AFTER = 1 / 3;
const GIVE_UP_SERVER_AFTER = 2 / 3;
const MAX_BACKOFF = 1 / 10;

const PING = plainCall('ping', Op.Ping);
const CLOSE_SESSION = plainCall('close', Op.CloseSession);
const NO_PASSWORD = Buffer.alloc(SESSION_PASSWORD_BYTES);

type Link =
  | { readonly phase: 'down'; readonly retryAtMs: number }
  | { readonly phase: 'handshake'; readonly connection: Connection; readonly sentAtMs: number }
  | { readonly phase: 'up'; readonly connection: Connection; readonly readOnly: boolean; answeredAtMs: number };

/** Keeps a session alive over one connection after another, and replaces it once it is lost. */
export class Session implements ConnectionListener {
  state: ConnectionState = 'connecting';
  id: bigint | null = null;
  timeoutMs: number;
  /** Why the client is closed, or closing. */
  closeReason: { code: ClientErrorCode; reason: string } | null = null;
  /** The newest change seen. A server that is behind it refuses the session. */
  lastZxid = 0;
  readonly servers: ServerList;
  readonly backlog = new Backlog();
  readonly stateListeners = new Set<(state: ConnectionState) => void>();

  private readonly clock: Clock;
  private readonly credentials: Call<void>[];
  private password: Buffer = NO_PASSWORD;
  private link: Link = { phase: 'down', retryAtMs: 0 };
  private trust = new AbortController();
  private timer: Timer | undefined;
  private flushScheduled = false;
  private pingedAtMs = 0;
  /** When the last request that a quorum's member answered was sent. The session lasts at least a timeout from then. */
  private renewedAtMs = 0;
  /** Without a session: since when requests have been waiting for one. */
  private waitingSinceMs = Infinity;
  /** The watches have been told of every change up to here. It stands still while they are being restored. */
  private watchedZxid = 0;
  /** This connection's own opening requests that are unanswered. */
  private readonly opening = new Set<Request>();

  constructor(
    addresses: readonly Address[],
    private readonly settings: Settings,
    private readonly watches: WatchTable,
  ) {
    this.clock = settings.host.clock;
    this.timeoutMs = settings.sessionTimeoutMs;
    this.servers = new ServerList(addresses, settings.host.random);
    this.credentials = settings.auth.map(authCall);
    this.distrust('there is no session yet');
    this.dial();
    this.schedule();
  }

  get server(): Address | null {
    return this.link.phase === 'up' ? this.link.connection.address : null;
  }

  /** Looks at the clock itself: after a pause of the process, a reply may be handled before the overdue timer. */
  get signal(): AbortSignal {
    this.checkTrust(this.clock.monotonicMs());
    return this.trust.signal;
  }

  submit(request: Request): void {
    if (this.closeReason !== null) {
      request.reject(requestError(request.call, this.closeReason.code, this.closeReason.reason));
    } else if (this.backlog.length >= this.settings.maxQueued) {
      request.reject(requestError(request.call, 'TooManyRequests', `${this.backlog.length} requests are waiting`));
    } else {
      this.enqueue(request);
    }
  }

  /** The call that presents a credential now and, once it is accepted, on every later connection. */
  credentialCall(credential: Credential): Call<void> {
    const call = authCall(credential);
    return { ...call, decode: () => void this.credentials.push(call) };
  }

  /** Ends the session after the requests made so far. Without a connection, it is left to expire. */
  close(): void {
    if (this.closeReason !== null) return;
    this.closeReason = { code: 'Closed', reason: 'the client is closed' };
    this.distrust(this.closeReason.reason);
    const finish = (): void => this.shutDown();
    if (this.link.phase === 'up') this.enqueue(new Request(CLOSE_SESSION, finish, finish));
    else finish();
  }

  onHandshake({ timeoutMs, sessionId, password, readOnly = false }: ConnectResponse): void {
    if (this.link.phase !== 'handshake') return;
    if (timeoutMs <= 0) {
      if (this.id === null) this.onClose('the server refused a new session');
      else this.lose('the server has expired the session');
      return;
    }
    const { connection, sentAtMs } = this.link;
    this.link = { phase: 'up', connection, readOnly, answeredAtMs: sentAtMs };
    this.waitingSinceMs = Infinity;
    if (readOnly) {
      // A session that such a server grants is known to no other, so it is not kept.
      this.distrust('the server has no quorum');
      this.lookForQuorum(connection);
    } else {
      this.id = sessionId;
      this.password = password;
      this.timeoutMs = timeoutMs;
      this.renewedAtMs = sentAtMs;
      if (this.trust.signal.aborted) setMaxListeners(0, (this.trust = new AbortController()).signal);
    }
    this.open(connection);
    this.watches.announceGap();
    this.enter(readOnly ? 'readOnly' : 'connected');
    this.schedule();
  }

  onEvent(type: number, path: string, zxid: number): void {
    if (zxid > this.lastZxid) this.lastZxid = zxid;
    this.watches.dispatch(type, path);
  }

  onReply(request: Request, zxid: number): void {
    if (this.opening.size > 0 && this.opening.delete(request)) return;
    // A server answers these without looking at the session.
    if (request.call.op === Op.Auth || this.link.phase !== 'up') return;
    this.link.answeredAtMs = Math.max(this.link.answeredAtMs, request.sentAtMs);
    if (!this.link.readOnly) this.renewedAtMs = this.link.answeredAtMs;
    if (zxid > this.lastZxid) this.lastZxid = zxid;
    if (zxid > 0 && this.opening.size === 0) this.watchedZxid = zxid;
    this.servers.succeeded();
  }

  onProgress(): void {
    if (this.backlog.length > 0) this.scheduleFlush();
  }

  onClose(reason: string): void {
    if (this.closeReason !== null) return this.shutDown();
    const { server } = this;
    const backoffMs = this.servers.failed(reason, this.timeoutMs * MAX_BACKOFF);
    const unanswered = this.hangUp(backoffMs);
    if (server !== null) {
      this.backlog.takeBack(unanswered, `the connection to ${formatAddress(server)} was lost: ${reason}`);
      if (this.id === null && this.backlog.length > 0) this.waitingSinceMs = this.clock.monotonicMs();
      this.enter(this.id === null ? 'connecting' : 'suspended');
    }
    this.schedule();
  }

  private enqueue(request: Request): void {
    this.backlog.push(request);
    if (this.link.phase === 'up') {
      this.scheduleFlush();
    } else if (this.id === null && this.waitingSinceMs === Infinity) {
      this.waitingSinceMs = this.clock.monotonicMs();
      this.schedule();
    }
  }

  private scheduleFlush(): void {
    if (this.flushScheduled) return;
    this.flushScheduled = true;
    this.clock.endOfTurn(this.flush);
  }

  private readonly flush = (): void => {
    this.flushScheduled = false;
    if (this.link.phase !== 'up') return;
    const { connection } = this.link;
    const nowMs = this.clock.monotonicMs();
    for (let request; connection.hasRoom && (request = this.backlog.shift()) !== undefined;) {
      connection.add(request, nowMs);
    }
    connection.flush();
    if (connection.hasRoom) this.onProgress();
  };

  private dial(): void {
    const handshake = {
      // A new session is itself a write, so whichever member of a quorum grants it has every earlier change.
      lastZxidSeen: this.id === null && !this.settings.readOnly ? 0 : this.lastZxid,
      timeoutMs: this.settings.sessionTimeoutMs,
      sessionId: this.id ?? 0n,
      password: this.password,
      readOnly: this.settings.readOnly,
    };
    const sentAtMs = this.clock.monotonicMs();
    const connection = new Connection(this.servers.next(), handshake, this.settings, this);
    this.link = { phase: 'handshake', connection, sentAtMs };
  }

  /** Leaves a read-only server as soon as another says that it takes writes. */
  private lookForQuorum(connection: Connection): void {
    const options = { ...this.settings, timeoutMs: this.timeoutMs * PING_AFTER };
    for (const address of this.servers.except(connection.address)) {
      fourLetterWord(address, 'isro', options).then((answer) => {
        if (answer !== 'rw' || this.link.phase !== 'up' || this.link.connection !== connection) return;
        this.onClose('another server has a quorum');
        this.servers.prefer(address);
      }, ignore);
    }
  }

  /** Identities and watches belong to a connection, so each new one gets them before any other request. */
  private open(connection: Connection): void {
    const restoreCalls = this.watches.restoreCalls(this.watchedZxid, this.settings.maxRequestBytes);
    const nowMs = this.clock.monotonicMs();
    const refused = (error: unknown): void => {
      if (!hasCode(error, 'AuthFailed')) return this.onClose(String(error));
      this.closeReason = { code: 'AuthFailed', reason: 'the server refused a credential of the auth option' };
      this.shutDown();
    };
    for (const call of [...this.credentials, ...restoreCalls]) {
      if (this.link.phase !== 'up') return;
      const request = new Request(call, ignore, refused);
      this.opening.add(request);
      connection.add(request, nowMs);
    }
    connection.flush();
  }

  /** Returns the application's requests that were sent and not answered. */
  private hangUp(retryInMs: number): Request[] {
    const sent = this.link.phase === 'down' ? [] : this.link.connection.end();
    const unanswered = sent.filter((request) => !this.opening.has(request));
    this.opening.clear();
    this.link = { phase: 'down', retryAtMs: this.clock.monotonicMs() + retryInMs };
    return unanswered;
  }

  private lose(reason: string): void {
    this.id = null;
    this.password = NO_PASSWORD;
    if (!this.settings.readOnly) this.lastZxid = 0;
    // They were made for this session, so none may run in the next.
    this.backlog.rejectAll(this.hangUp(0), 'SessionExpired', reason);
    this.enter('lost');
    this.distrust(reason);
    if (!this.settings.renewSession) this.closeReason ??= { code: 'SessionExpired', reason };
    if (this.closeReason === null) this.schedule();
    else this.shutDown();
  }

  private shutDown(): void {
    if (this.state === 'closed' || this.closeReason === null) return;
    this.enter('closed');
    this.timer?.cancel();
    this.id = null;
    this.backlog.rejectAll(this.hangUp(0), this.closeReason.code, this.closeReason.reason);
    this.distrust(this.closeReason.reason);
  }

  private checkTrust(nowMs: number): void {
    if (nowMs >= this.trustDeadlineMs)
      this.distrust(`no server has answered for ${Math.round(nowMs - this.renewedAtMs)} ms`);
  }

  private distrust(reason: string): void {
    this.trust.abort(new ClientError('SessionExpired', `The session cannot be relied on: ${reason}`));
  }

  private enter(state: ConnectionState): void {
    if (this.state === 'closed') return;
    this.state = state;
    for (const listener of this.stateListeners) queueMicrotask(() => listener(state));
  }

  /** When the session is lost or, without one, when the requests that wait for one give up. */
  private get deadlineMs(): number {
    return (this.id === null ? this.waitingSinceMs : this.renewedAtMs) + this.timeoutMs;
  }

  /** Trust comes back only with a handshake, so a connection is not kept without it. */
  private get isDistrusted(): boolean {
    return this.state === 'connected' && this.trust.signal.aborted && this.closeReason === null;
  }

  private get trustDeadlineMs(): number {
    return this.trust.signal.aborted ? Infinity : this.renewedAtMs + this.timeoutMs * GIVE_UP_SERVER_AFTER;
  }

  /** When the link has had its time: to wait, to shake hands, or to answer. */
  private get linkDeadlineMs(): number {
    switch (this.link.phase) {
      case 'down':
        return this.link.retryAtMs;
      case 'handshake':
        return this.link.sentAtMs + this.timeoutMs / (this.servers.size + 1);
      case 'up':
        return this.link.answeredAtMs + this.timeoutMs * GIVE_UP_SERVER_AFTER;
    }
  }

  private get pingAtMs(): number {
    if (this.link.phase !== 'up') return Infinity;
    return Math.max(this.link.answeredAtMs, this.pingedAtMs) + this.timeoutMs * PING_AFTER;
  }

  /** One timer serves every deadline. Replies only move them later, so it is not reset for each. */
  private schedule(): void {
    this.timer?.cancel();
    if (this.state === 'closed') return;
    const dueMs = Math.min(this.deadlineMs, this.trustDeadlineMs, this.linkDeadlineMs, this.pingAtMs);
    this.timer = this.clock.after(Math.max(0, Math.ceil(dueMs - this.clock.monotonicMs())), () => this.tick());
  }

  private tick(): void {
    const nowMs = this.clock.monotonicMs();
    this.checkTrust(nowMs);
    if (this.state === 'closed') return;
    if (nowMs >= this.deadlineMs) {
      const reason = `no server has answered for ${this.timeoutMs} ms: ${this.servers.describe()}`;
      if (this.id !== null) return this.lose(reason);
      this.waitingSinceMs = Infinity;
      this.backlog.rejectAll([], 'ConnectionLoss', reason);
    } else if (nowMs >= this.linkDeadlineMs || this.isDistrusted) {
      if (this.link.phase !== 'down') return this.onClose('no answer');
      this.dial();
    } else if (this.link.phase === 'up' && nowMs >= this.pingAtMs) {
      this.pingedAtMs = nowMs;
      this.link.connection.add(new Request(PING, ignore, ignore), nowMs);
      this.link.connection.flush();
      if (this.link.readOnly) this.lookForQuorum(this.link.connection);
    }
    this.schedule();
  }
}
