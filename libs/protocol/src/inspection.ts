/**
 * A Quorate server describes itself through two virtual znodes, which only `getData` sees. They hold JSON, and
 * need the ADMIN permission on {@link INSPECTION_GUARD_PATH}. Apache ZooKeeper answers NoNode for them.
 */
export const MEMBERS_PATH = '/zookeeper/quorate/members';
export const SESSIONS_PATH = '/zookeeper/quorate/sessions';
export const INSPECTION_GUARD_PATH = '/quorate';

export type MemberRole = 'standalone' | 'leader' | 'follower' | 'observer' | 'looking' | 'unreachable';

export interface MemberReport {
  id: number;
  /** The `host:port` where it serves clients; null until it has been heard from. */
  address: string | null;
  role: MemberRole;
  epoch: number;
  /** The last zxid in its log, in hex. */
  zxid: string;
}

/** The whole ensemble, as the answering member sees it. */
export interface MembersReport {
  answeredBy: number;
  members: MemberReport[];
}

export interface SessionReport {
  /** In hex. */
  id: string;
  timeoutMs: number;
  /** The member that the session last connected to, and the client's `host:port` there. */
  memberId: number;
  clientAddress: string;
  ephemeralCount: number;
  /** Null unless the session is connected to the answering member. */
  connection: { identities: string[]; watchCount: number; idleMs: number; connectedAt: number } | null;
}

/** Every session of the ensemble. */
export interface SessionsReport {
  answeredBy: number;
  sessions: SessionReport[];
}
