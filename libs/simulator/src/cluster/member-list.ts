import type { MemberAddress } from '@quorate/quorum-server';

export const QUORUM_PORT = 2888;
const ELECTION_PORT = 3888;

export function addressOf(id: number, observer: boolean): MemberAddress {
  return { id, host: `member${id}`, quorumPort: QUORUM_PORT, electionPort: ELECTION_PORT, observer };
}

/** The list as a reconfig request gives it. */
export function serverLines(voters: readonly { id: number }[], observers: readonly { id: number }[] = []): string {
  const line = (id: number, role: string): string => `server.${id}=member${id}:${QUORUM_PORT}:${ELECTION_PORT}:${role}`;
  return [
    ...voters.map(({ id }) => line(id, 'participant')),
    ...observers.map(({ id }) => line(id, 'observer')),
  ].join();
}
