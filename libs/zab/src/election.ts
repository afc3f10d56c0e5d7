import type { Membership } from './membership';
import { comparePositions, Stance, type Status } from './messages';

function compareCandidates(a: Status, b: Status): number {
  return comparePositions(a, b) || a.id - b.id;
}

/**
 * Whom a free member should follow, going by what its peers last said: itself to contend, or null to wait.
 * Following is the vote, and a contender wins when a majority has joined it. This only has to settle quickly:
 * safety rests on the promises that the winner then collects.
 *
 * A `patient` member contends only with a majority that ranks below it. That picks the highest id among equal
 * histories, but finds nobody if those ids are cut off from each other, so patience lasts only a few ticks.
 */
export function chooseLeader(
  self: Status,
  peers: readonly Status[],
  membership: Membership,
  patient: boolean,
): number | null {
  const leaders = peers.filter(({ stance }) => stance === Stance.Leading);
  if (leaders.length > 0) return leaders.sort((a, b) => b.acceptedEpoch - a.acceptedEpoch || b.id - a.id)[0].id;
  if (!self.canVote) return null;

  const free = peers.filter(({ stance, canVote }) => canVote && stance !== Stance.Following);
  const candidates = free.filter((peer) => peer.stance === Stance.Contending && comparePositions(peer, self) >= 0);
  const supporters = free.filter((peer) => (patient ? compareCandidates : comparePositions)(peer, self) <= 0);
  const supports = (id: number): boolean => id === self.id || supporters.some((peer) => peer.id === id);
  if (membership.isVoter(self.id) && membership.hasQuorum(supports)) candidates.push(self);
  return candidates.sort(compareCandidates).at(-1)?.id ?? null;
}
