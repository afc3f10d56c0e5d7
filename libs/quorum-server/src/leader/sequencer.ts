import type { Host } from '@quorate/host';
import { ErrorCode, Op, type Reader, SESSION_PASSWORD_BYTES, Span, type Writer } from '@quorate/protocol';
import { type Caller, Identities, NO_CONNECTION, Preparer, type Session } from '@quorate/tree';
import type { Primary, Proposer } from '@quorate/zab';
import { formatMemberList, type MemberAddress } from '../config/members';
import type { Settings } from '../config/options';
import type { ReplicatedState } from '../replicated-state';
import { type AttachRequest, readAttachRequest, readRequestType, RequestType, type Submitter } from '../requests';
import { provenBy } from '../session-password';
import { sessionNamedIn } from '../session-paths';
import { type LiveSession, LiveSessions } from './live-sessions';
import { judgeReconfig } from './reconfiguration';
import { SuspectMarks } from './suspect-marks';

type SessionIdentity = Omit<Session, 'attachment'>;

/** Puts every member's requests in one order, and turns each into a transaction. It lives as long as one leadership. */
export class Sequencer implements Primary, Submitter {
  private readonly preparer: Preparer;
  private readonly sessions: LiveSessions;
  private readonly suspects: SuspectMarks;
  private readonly encodedIdentities = new Span();
  private lastReapMs: number;

  constructor(
    private readonly state: ReplicatedState,
    private readonly proposer: Proposer,
    private readonly host: Host,
    private readonly settings: Settings,
  ) {
    const { tree } = state;
    this.preparer = new Preparer(tree, settings);
    this.lastReapMs = host.clock.monotonicMs();
    this.sessions = new LiveSessions(tree.sessions.all(), this.lastReapMs);
    this.suspects = new SuspectMarks(tree, this.preparer, (op, body, caller) => {
      if (proposer.accepting) this.proposeWrite(op, body, caller, NO_CONNECTION);
    });
    if (proposer.accepting && !settings.standalone) this.publishMembers();
  }

  attach({ sessionId, password, lastZxidSeen, attachment }: AttachRequest): void {
    const resumed = provenBy(password, this.sessions.withId(sessionId)?.session);
    // First, so that no later leader finds the session attached anew and still marked.
    if (resumed !== undefined) this.suspects.clear(resumed.key);
    if (!this.proposer.accepting) return;
    const zxid = this.proposer.nextZxid;
    const txn = this.begin(attachment.connectionId);
    const full = sessionId === 0n && this.sessions.count >= this.settings.maxSessions;
    const known = sessionId === 0n ? this.newSession(zxid) : resumed;
    // The reply waits until the member has applied this entry, so the client cannot meet an older state than it has seen.
    if (lastZxidSeen >= zxid) this.preparer.failure(ErrorCode.ConnectionLoss, txn);
    else if (full) this.preparer.failure(ErrorCode.QuotaExceeded, txn);
    else if (known === undefined) this.preparer.failure(ErrorCode.SessionExpired, txn);
    else this.preparer.attachSession(this.sessions.put({ ...known, attachment }).session, txn);
    this.proposer.end();
  }

  write(connectionId: number, identities: Identities, op: Op, body: Reader): void {
    const live = this.sessions.onConnection(connectionId);
    if (live === undefined) return;
    live.identities = identities;
    this.prepare(live, op, body);
  }

  socketLost(connectionId: number): void {
    const live = this.sessions.onConnection(connectionId);
    if (live !== undefined) this.suspects.onSocketLost(live.session);
  }

  expel(connectionId: number): void {
    const live = this.sessions.onConnection(connectionId);
    if (live !== undefined && this.proposer.accepting) this.close(live, NO_CONNECTION);
  }

  onRequest(_memberId: number, from: Reader): void {
    const type = readRequestType(from);
    if (type === RequestType.Attach) return this.attach(readAttachRequest(from));
    if (type === RequestType.SocketLost) return this.socketLost(from.long());
    if (type === RequestType.Expel) return this.expel(from.long());
    // A session that has moved or closed has no connection here. Its old one closes when that entry is applied.
    const live = this.sessions.onConnection(from.long());
    if (live === undefined) return;
    // A connection's identities only grow, so the same length means the same list.
    const encoded = from.span(this.encodedIdentities);
    if (encoded.length !== live.identities.encoded.length) live.identities = Identities.decode(encoded);
    this.prepare(live, from.int(), from);
  }

  onReport(memberId: number, from: Reader, asOfMs: number): void {
    while (from.remaining > 0) this.sessions.touch(from.long());
    this.sessions.onReport(memberId, asOfMs);
  }

  onMemberLost(memberId: number, leaseEndMs: number): void {
    this.sessions.onMemberLost(memberId, leaseEndMs);
  }

  /** When a session expires unless it is heard from. One that is closing has no time left. */
  deadlineOf(sessionId: bigint): number {
    const live = this.sessions.withId(sessionId);
    const nowMs = this.host.clock.monotonicMs();
    return live?.touched === true ? nowMs + live.session.attachment.timeoutMs : (live?.deadlineMs ?? nowMs);
  }

  /** Takes the connections of the leader's own that have been active. */
  tick(activeConnectionIds: Iterable<number>): void {
    const { proposer, preparer, host } = this;
    const nowMs = host.clock.monotonicMs();
    for (const connectionId of activeConnectionIds) this.sessions.touch(connectionId);
    for (const live of this.sessions.sweep(nowMs, this.suspects))
      if (proposer.accepting) this.close(live, NO_CONNECTION);
    if (nowMs - this.lastReapMs < this.settings.containerCheckIntervalMs) return;
    this.lastReapMs = nowMs;
    for (const path of preparer.reapable(host.clock.wallMs())) {
      if (!proposer.accepting) return;
      preparer.reap(path, this.begin(NO_CONNECTION));
      proposer.end();
    }
  }

  private prepare(live: LiveSession, op: Op, body: Reader): void {
    if (!this.proposer.accepting) return;
    const { connectionId } = live.session.attachment;
    if (op === Op.CloseSession) return this.close(live, connectionId);
    live.touched = true;
    if (op === Op.Reconfig) return this.reconfigure(live, body);
    const expiring = op === Op.Delete ? sessionNamedIn(body) : null;
    if (expiring === null) this.proposeWrite(op, body, live, connectionId);
    else this.expire(expiring, live);
  }

  /** An administrator's doing, which is answered once the session has gone. */
  private expire(sessionId: bigint, { identities, session }: LiveSession): void {
    const target = this.sessions.withId(sessionId);
    const allowed = this.state.tree.policy.isExempt(identities);
    if (allowed && target !== undefined) this.close(target, NO_CONNECTION);
    if (!this.proposer.accepting) return;
    const outcome = !allowed ? ErrorCode.NoAuth : target === undefined ? ErrorCode.NoNode : ErrorCode.Ok;
    this.preparer.failure(outcome, this.begin(session.attachment.connectionId));
    this.proposer.end();
  }

  private proposeWrite(op: Op, body: Reader, caller: Caller, connectionId: number): void {
    this.preparer.write(op, body, caller, this.begin(connectionId));
    this.proposer.end();
  }

  /** Unless the stored list is the one in force, it is a copy of the leader's zoo.cfg, for clients to read. */
  private publishMembers(): void {
    const list = this.state.memberList;
    const stale = this.settings.reconfigEnabled
      ? list.version === 0
      : formatMemberList(list) !== this.state.tree.config;
    if (stale) this.proposeMembers(list.members, NO_CONNECTION);
  }

  private reconfigure(live: LiveSession, body: Reader): void {
    const { connectionId } = live.session.attachment;
    const verdict =
      this.refusalOfReconfig() ?? judgeReconfig(body, this.state.memberList, this.proposer, this.settings);
    // As in ZooKeeper, the permission is the last thing checked.
    const valid = typeof verdict !== 'number';
    if (valid && this.preparer.mayReconfigure(live)) return this.proposeMembers(verdict, connectionId);
    this.preparer.failure(valid ? ErrorCode.NoAuth : verdict, this.begin(connectionId));
    this.proposer.end();
  }

  private refusalOfReconfig(): ErrorCode | null {
    if (!this.settings.reconfigEnabled) return ErrorCode.ReconfigDisabled;
    if (this.settings.standalone) return ErrorCode.Unimplemented;
    return this.state.history.membership.isChanging ? ErrorCode.ReconfigInProgress : null;
  }

  private proposeMembers(members: readonly MemberAddress[], connectionId: number): void {
    const { proposer } = this;
    const version = this.settings.reconfigEnabled ? proposer.nextZxid : 0;
    proposer.propose();
    this.preparer.setConfig(formatMemberList({ version, members }), this.begin(connectionId));
    proposer.end();
    proposer.propose();
  }

  private close(live: LiveSession, connectionId: number): void {
    this.sessions.remove(live);
    this.suspects.onClosed(live.sessionKey);
    this.preparer.closeSession(live.sessionKey, this.begin(connectionId));
    this.proposer.end();
  }

  private begin(connectionId: number): Writer {
    const txn = this.proposer.begin();
    this.preparer.begin(this.proposer.nextZxid, this.host.clock.wallMs(), connectionId, txn);
    return txn;
  }

  private newSession(zxid: number): SessionIdentity {
    return { key: zxid, id: BigInt(zxid), password: this.host.random.bytes(SESSION_PASSWORD_BYTES) };
  }
}
