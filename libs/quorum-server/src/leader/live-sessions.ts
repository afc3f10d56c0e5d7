import { type Caller, Identities, type Session } from '@quorate/tree';
import { LEASE_MS } from '@quorate/zab';

const NOBODY = new Identities([]);

export class LiveSession implements Caller {
  /** As its connection last presented them. */
  identities = NOBODY;
  /** It has been heard from since the last sweep. */
  touched = true;
  deadlineMs = 0;
  readonly sessionKey: number;

  constructor(readonly session: Session) {
    this.sessionKey = session.key;
  }
}

export interface SweepListener {
  onHeard(session: Session): void;
  /** At every sweep, once two thirds of its timeout have passed. */
  onSilent(session: Session): void;
}

/**
 * The leader's sessions, as they will be once every proposal is applied, and their deadlines. A session must not
 * expire while a member could still have answered it within its timeout: a lock would then have two holders.
 */
export class LiveSessions {
  private readonly byId = new Map<bigint, LiveSession>();
  private readonly byConnection = new Map<number, LiveSession>();
  /** For each member that reports: the time up to which it has told of all its clients' traffic. */
  private readonly reportedUpTo = new Map<number, number>();

  /** The last leader's leases may still run, and what is heard under them is never reported. */
  constructor(
    sessions: Iterable<Session>,
    private lastSweepMs: number,
  ) {
    for (const session of sessions) {
      const live = this.put(session);
      live.touched = false;
      live.deadlineMs = lastSweepMs + LEASE_MS + session.attachment.timeoutMs;
    }
  }

  get count(): number {
    return this.byId.size;
  }

  withId(id: bigint): LiveSession | undefined {
    return this.byId.get(id);
  }

  onConnection(connectionId: number): LiveSession | undefined {
    return this.byConnection.get(connectionId);
  }

  put(session: Session): LiveSession {
    const live = new LiveSession(session);
    const previous = this.byId.get(session.id);
    if (previous !== undefined) this.remove(previous);
    this.byId.set(session.id, live);
    this.byConnection.set(session.attachment.connectionId, live);
    return live;
  }

  remove({ session }: LiveSession): void {
    this.byId.delete(session.id);
    this.byConnection.delete(session.attachment.connectionId);
  }

  touch(connectionId: number): void {
    const live = this.byConnection.get(connectionId);
    if (live !== undefined) live.touched = true;
  }

  onReport(memberId: number, asOfMs: number): void {
    this.reportedUpTo.set(memberId, asOfMs);
  }

  onMemberLost(memberId: number, leaseEndMs: number): void {
    this.reportedUpTo.delete(memberId);
    for (const live of this.byId.values()) {
      const { attachment } = live.session;
      if (attachment.memberId === memberId)
        live.deadlineMs = Math.max(live.deadlineMs, leaseEndMs + attachment.timeoutMs);
    }
  }

  /** Renews the sessions that were touched, and returns those whose time is up. */
  sweep(nowMs: number, listener: SweepListener): LiveSession[] {
    // While the leader itself was paused, it could not have heard anybody.
    const pausedMs = nowMs - this.lastSweepMs > LEASE_MS ? nowMs - this.lastSweepMs : 0;
    this.lastSweepMs = nowMs;
    const expired: LiveSession[] = [];
    for (const live of this.byId.values()) {
      const { memberId, timeoutMs } = live.session.attachment;
      live.deadlineMs = live.touched ? Math.max(live.deadlineMs, nowMs + timeoutMs) : live.deadlineMs + pausedMs;
      const leftMs = live.deadlineMs - (this.reportedUpTo.get(memberId) ?? nowMs);
      if (live.touched) listener.onHeard(live.session);
      else if (leftMs < 0) expired.push(live);
      else if (leftMs < timeoutMs / 3) listener.onSilent(live.session);
      live.touched = false;
    }
    return expired;
  }
}
