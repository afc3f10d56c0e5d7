import { type Learner, Stage } from './learner';
import { Message } from './messages';
import { LEASE_MS } from './ports';
import type { Replica } from './replica';

/** An answer to an older round than these tells nothing about the time. */
const REMEMBERED_ROUNDS = 256;

/** The highest value that a quorum has reached, where the leader has reached `own`. */
export function reachedByQuorum(
  { membership, settings }: Replica,
  own: number,
  learners: readonly Learner[],
  valueOf: (learner: Learner) => number,
): number {
  return membership.reachedByQuorum((id) => {
    if (id === settings.id) return own;
    const learner = learners.find((one) => one.id === id);
    return learner !== undefined && learner.stage >= Stage.Synced ? valueOf(learner) : -1;
  });
}

/**
 * Numbered heartbeats, and the leases that follow from them. When a quorum has answered a round, no other leader
 * had been established at the time when that round was sent.
 */
export class Heartbeats {
  round = 0;
  confirmedRound = 0;
  private readonly sentAtMs: number[] = [];

  constructor(private readonly replica: Replica) {}

  send(learners: readonly Learner[]): void {
    this.sentAtMs[++this.round % REMEMBERED_ROUNDS] = this.replica.environment.monotonicMs();
    for (const { link } of learners) link.send(Message.Heartbeat).long(this.round);
  }

  timeOf(round: number): number {
    return round > 0 && this.round - round < REMEMBERED_ROUNDS ? this.sentAtMs[round % REMEMBERED_ROUNDS] : -Infinity;
  }

  /** Only for an established leader. */
  renewLeases(learners: readonly Learner[]): void {
    const { settings, environment } = this.replica;
    const answered = reachedByQuorum(this.replica, this.round, learners, ({ answeredRound }) => answeredRound);
    this.confirmedRound = Math.max(this.confirmedRound, answered);
    const endMs = settings.standalone ? Infinity : this.timeOf(this.confirmedRound) + LEASE_MS;
    environment.application.setLease(endMs);
    for (const learner of learners) {
      // The stamp was made before it arrived, so the member's lease ends no later than the leader's.
      const durationMs = Math.floor(Math.min(endMs - learner.heardAtMs, LEASE_MS));
      const trusted = learner.stage === Stage.Ready && learner.differingZxid === null;
      if (learner.stamp === null || durationMs <= 0 || !trusted) continue;
      learner.link.send(Message.Lease).long(learner.stamp).int(durationMs);
      learner.stamp = null;
    }
  }
}
