/**
 * A Quorate server describes itself through virtual znodes, which only `getData` sees. They hold JSON, and
 * need the ADMIN permission on {@link INSPECTION_GUARD_PATH}. Apache ZooKeeper answers NoNode for them.
 */
export const MEMBERS_PATH = '/zookeeper/quorate/members';
/** Below it, each session's id in hex gives its {@link SessionDetails}. To delete that znode is to expire the session. */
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
  /** The answering member's own figures, under the names that `mntr` gives them without its `zk_`. */
  measurements: Record<string, number>;
  /** Its sampled requests since it started. The difference of two reports gives the mean between them. */
  latency: { samples: number; totalMs: number };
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

/** Each list is cut at 1,000 entries. */
export interface SessionDetails extends SessionReport {
  ephemerals: string[];
  /** Null unless the session is connected to the answering member. */
  watches: { kind: 'data' | 'children' | 'persistent' | 'recursive'; path: string }[] | null;
}
