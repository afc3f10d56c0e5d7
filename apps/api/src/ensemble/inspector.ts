import type { Engine, Member, Session, SessionDetail } from '@quorate/contract';

export type InspectedMember = Omit<Member, 'lag'>;
export type InspectedSession = Omit<Session, 'instances' | 'own'>;
export type SessionHoldings = Pick<SessionDetail, 'ephemerals' | 'watches' | 'notes'>;

/** What one member counts. Totals run from its start. */
export interface Figures {
  requests: number;
  latency: { samples: number; totalMs: number } | null;
  sessions: number;
  watches: number | null;
  outstanding: number;
  znodes: number;
  leaderUptimeMs: number | null;
}

export interface Survey {
  members: (InspectedMember & { figures: Figures | null })[];
  /** What cannot be shown, and how to change that. */
  notes: string[];
}

/** Asks an ensemble about itself. There is one for each engine. */
export interface Inspector {
  readonly engine: Engine;
  /** Of this copy of the API, in hex. */
  readonly ownSessionIds: string[];
  members(): Promise<InspectedMember[]>;
  survey(): Promise<Survey>;
  sessions(): Promise<InspectedSession[]>;
  holdingsOf(session: InspectedSession): Promise<SessionHoldings>;
  /** Missing where the engine cannot. Rejects with NoNode if there is no such session. */
  expire?(sessionId: string): Promise<void>;
}

/** Nest's token for the {@link Inspector}. */
export const INSPECTOR = Symbol('Inspector');

export function withLag<Known extends InspectedMember>(members: Known[]): (Known & Pick<Member, 'lag'>)[] {
  const leader = leaderOf(members);
  return members.map((member) => {
    const isComparable = leader?.zxid && member.zxid && member.epoch === leader.epoch;
    // The members do not answer at one instant, so a follower may seem to be ahead.
    return { ...member, lag: isComparable ? Math.max(0, Number(leader.zxid) - Number(member.zxid)) : null };
  });
}

/** A leader that is cut off keeps its role for a moment, in an older epoch. */
export function leaderOf<Known extends InspectedMember>(members: Known[]): Known | undefined {
  const leaders = members.filter(({ role }) => role === 'leader' || role === 'standalone');
  return leaders.sort((a, b) => (b.epoch ?? 0) - (a.epoch ?? 0))[0];
}
