import { counterOf, DecodeError, epochOf, hex, type Reader, type Writer, zxidOf } from '@quorate/protocol';
import { BatchBuilder } from './batch';
import { Heartbeats, reachedByQuorum } from './heartbeats';
import { Learner, Stage } from './learner';
import { Membership, type Peer } from './membership';
import { comparePositions, Message, readEpoch } from './messages';
import { LEASE_MS, type Link, type LinkHandler, type Primary, type Proposer, SILENT_TICKS_LIMIT } from './ports';
import type { Replica, Role, RoleListener } from './replica';

const MAX_BATCH_BYTES = 1 << 20;
/** A member that lags by more is dropped, and gets a snapshot when it comes back. */
const MAX_LAG_BYTES = 512 << 20;
/** The followers can commit without the leader's disk, so only this bounds what waits for it. */
const MAX_BACKLOG_BYTES = 256 << 20;

enum Phase {
  /** Until a quorum has joined. */
  Gathering,
  /** Until a quorum has promised the new epoch, and shown no history beyond the leader's. */
  Discovering,
  /** Until a quorum has stored the leader's history. */
  Syncing,
  Broadcasting,
  Closed,
}

/** How a leadership is going, for monitoring. The three kinds of member are counted once they are in step. */
export interface Leadership {
  readonly sinceMs: number;
  readonly learners: number;
  readonly followers: number;
  readonly observers: number;
  /** Not on the member list, as before a reconfig adds them. */
  readonly nonVoters: number;
  /** The sizes of its batches, or -1 before the first. */
  readonly proposalBytes: { readonly last: number; readonly min: number; readonly max: number };
}

/** One attempt to lead: discovery, synchronisation and broadcast. A lone member goes through the same steps. */
export class Leader implements Role, Proposer {
  accepting = false;
  learners: readonly Learner[] = [];
  private phase = Phase.Gathering;
  private epoch = 0;
  /** Whether the leader's own disk has done its part of the current phase. */
  private ownStepDurable = false;
  private durableZxid = -1;
  private builder = new BatchBuilder(0, 0);
  private primary: Primary | null = null;
  private resignation: string | null = null;
  private readonly heartbeats: Heartbeats;
  private sinceMs = 0;
  private readonly proposalBytes = { last: -1, min: -1, max: -1 };

  constructor(
    private readonly replica: Replica,
    /** The highest epoch that any peer is known to have accepted. */
    private readonly highestKnownEpoch: () => number,
    private readonly listener: RoleListener,
  ) {
    this.heartbeats = new Heartbeats(replica);
    replica.environment.requestFlush();
  }

  get leaderId(): number {
    return this.replica.settings.id;
  }

  get bound(): boolean {
    return this.phase > Phase.Gathering;
  }

  get active(): boolean {
    return this.phase === Phase.Broadcasting;
  }

  get nextZxid(): number {
    return this.builder.nextZxid;
  }

  begin(): Writer {
    if (this.builder.out.length === 0) this.replica.environment.requestFlush();
    this.builder.begin();
    return this.builder.out;
  }

  end(): void {
    const { builder } = this;
    builder.end();
    if (counterOf(builder.nextZxid) >= this.replica.settings.maxZxidCounter) this.resign('its epoch is full');
    if (builder.out.length >= MAX_BATCH_BYTES) this.propose();
  }

  propose(): void {
    const batch = this.builder.seal();
    if (batch === null) return;
    const sizes = this.proposalBytes;
    sizes.last = batch.length;
    if (sizes.min < 0 || sizes.last < sizes.min) sizes.min = sizes.last;
    if (sizes.last > sizes.max) sizes.max = sizes.last;
    this.replica.history.append(batch);
    this.replica.environment.store.append(batch);
    this.onceDurable(() => (this.durableZxid = batch.lastZxid));
  }

  describe(): Leadership {
    const { sinceMs, proposalBytes, learners } = this;
    const { membership } = this.replica;
    const ready = learners.filter(({ stage }) => stage === Stage.Ready);
    const followers = ready.filter(({ id }) => membership.isVoter(id)).length;
    const nonVoters = ready.filter(({ id }) => membership.peers.every((peer) => peer.id !== id)).length;
    const observers = ready.length - followers - nonVoters;
    return { sinceMs, learners: learners.length, followers, observers, nonVoters, proposalBytes };
  }

  hasQuorumIn(peers: readonly Peer[]): boolean {
    return this.hasQuorum(({ stage }) => stage === Stage.Ready, new Membership([peers]));
  }

  /** Takes no more requests, and ends once those in flight are committed, so that the next leader has nothing to fetch. */
  resign(reason: string): void {
    this.accepting = false;
    this.resignation ??= reason;
    this.replica.environment.requestFlush();
  }

  accept(link: Link): LinkHandler {
    // Whatever the older link still carries is never read, so the member can safely forward it again.
    const older = this.learners.find(({ id }) => id === link.peerId);
    if (older !== undefined) this.drop(older);
    const learner = new Learner(link, this.replica);
    this.learners = [...this.learners, learner];
    return { onMessage: (type, from) => this.onMessage(learner, type, from), onClose: () => this.drop(learner) };
  }

  tick(): void {
    for (const learner of this.learners) {
      if (++learner.link.silentTicks > SILENT_TICKS_LIMIT || learner.lagBytes > MAX_LAG_BYTES) this.drop(learner);
    }
    if (this.replica.environment.store.backlogBytes > MAX_BACKLOG_BYTES && !this.isQuorumAlone) {
      this.resign('its disk has fallen behind');
    }
    this.heartbeats.send(this.learners);
    if (this.active && this.isQuorumAlone) this.heartbeats.renewLeases(this.learners);
    this.replica.environment.requestFlush();
  }

  /** Every event asks for this, and it takes whatever steps have become possible. */
  flush(): void {
    this.propose();
    if (this.bound && !this.hasQuorum((learner) => this.mayHelp(learner))) {
      return this.listener.onEnd('it has lost its quorum');
    }
    if (this.phase === Phase.Gathering && this.hasQuorum(() => true)) this.chooseEpoch();
    // At once, not by resigning: such a member acknowledges nothing, so what is in flight might never commit.
    const ahead = this.bound ? this.learners.find(({ acceptedEpoch }) => acceptedEpoch > this.epoch) : undefined;
    if (ahead !== undefined) return this.listener.onEnd(`the member ${ahead.id} has promised a later epoch`);
    if (this.phase === Phase.Discovering && this.stepDone(({ supports }) => supports)) this.adoptEpoch();
    if (this.phase === Phase.Syncing && this.stepDone(({ stage }) => stage >= Stage.Synced)) this.establish();
    if (this.phase === Phase.Broadcasting) this.commit();
    for (const learner of this.learners) this.advance(learner);
    const { history } = this.replica;
    history.neededFrom = this.learners.reduce((least, { acked }) => Math.min(least, acked), Infinity);
    const drained = !this.active || (history.applied === history.batches.last && this.builder.out.length === 0);
    if (this.resignation !== null && drained) this.listener.onEnd(this.resignation);
  }

  close(): void {
    this.phase = Phase.Closed;
    this.accepting = false;
    for (const learner of this.learners) learner.close();
    this.learners = [];
    this.replica.history.neededFrom = Infinity;
  }

  private onMessage(learner: Learner, type: Message, from: Reader): void {
    if (type === Message.Request) return this.primary?.onRequest(learner.id, from);
    this.replica.environment.requestFlush();
    switch (type) {
      case Message.Ack:
        return learner.onAck(from.long());
      case Message.HeartbeatAck:
        return this.onHeartbeatAck(learner, from);
      case Message.Join:
        return this.onJoin(learner, from);
      case Message.Promise:
        return this.onPromise(learner, from);
      case Message.ChunkAck:
        return learner.onChunkAck();
      case Message.Synced:
        return learner.onSynced();
      default:
        throw new DecodeError(`a follower cannot send the message ${type}`);
    }
  }

  private onJoin(learner: Learner, from: Reader): void {
    learner.acceptedEpoch = readEpoch(from);
    const clusterId = from.long();
    learner.needsRepair = from.bool();
    const ownClusterId = this.phase >= Phase.Syncing ? this.replica.state.clusterId : this.replica.dataClusterId;
    if (clusterId !== 0 && ownClusterId !== 0 && clusterId !== ownClusterId) return this.drop(learner);
    learner.joinRound = this.heartbeats.round;
    learner.stage = Stage.Joined;
    if (learner.needsRepair) this.heartbeats.send(this.learners);
  }

  private onPromise(learner: Learner, from: Reader): void {
    const raised = from.bool();
    const currentEpoch = readEpoch(from);
    learner.epochEnds = from.list(() => from.long());
    learner.stage = Stage.Promised;
    const position = { currentEpoch, lastZxid: learner.epochEnds.at(-1) ?? 0 };
    learner.supports = raised && comparePositions(position, this.replica) <= 0;
  }

  private onHeartbeatAck(learner: Learner, from: Reader): void {
    learner.answeredRound = from.long();
    const stamp = from.long();
    const [appliedZxid, digest] = [from.long(), from.int()];
    if (this.primary === null) return;
    if (learner.stage === Stage.Ready) {
      learner.stamp = stamp;
      learner.heardAtMs = this.replica.environment.monotonicMs();
      this.compareDigest(learner, appliedZxid, digest);
      // Until it is ready it has no lease, so its slow answers must not hold up the expiry of its former clients.
      this.primary.onReport(learner.id, from, this.heartbeats.timeOf(learner.answeredRound));
    }
    if (this.active) this.heartbeats.renewLeases(this.learners);
  }

  /** When two digests differ, the side that a quorum agrees with is right. Until one does, the learner gets no lease. */
  private compareDigest(learner: Learner, zxid: number, digest: number): void {
    const { history } = this.replica;
    const own = history.find(zxid);
    if (own === undefined) return;
    if (history.batches.digestAt(own) === digest) {
      learner.agreedZxid = zxid;
      learner.differingZxid = null;
      return;
    }
    if (learner.differingZxid === null) {
      this.replica.environment.log(
        'error',
        `The member ${learner.id} has another state than this one at ${hex(zxid)}.`,
      );
    }
    const since = (learner.differingZxid ??= zxid);
    if (this.hasQuorum(({ agreedZxid }) => agreedZxid >= since)) {
      learner.link.send(Message.Diverged);
    } else if (this.replica.membership.hasQuorum((id) => this.isOne(id, (one) => one.differingZxid !== null))) {
      this.replica.markDiverged();
      this.listener.onEnd('it needs repair');
    }
  }

  private get isQuorumAlone(): boolean {
    return this.hasQuorum(() => false);
  }

  /** The leader counts itself. */
  private hasQuorum(counts: (learner: Learner) => boolean, membership = this.replica.membership): boolean {
    return membership.hasQuorum((id) => id === this.leaderId || this.isOne(id, counts));
  }

  private isOne(id: number, counts: (learner: Learner) => boolean): boolean {
    return this.learners.some((learner) => learner.id === id && learner.canVote && counts(learner));
  }

  private mayHelp({ stage, supports }: Learner): boolean {
    return this.phase !== Phase.Discovering || stage < Stage.Promised || supports;
  }

  private stepDone(counts: (learner: Learner) => boolean): boolean {
    return this.ownStepDurable && this.hasQuorum(counts);
  }

  private chooseEpoch(): void {
    const accepted = this.learners.map(({ acceptedEpoch }) => acceptedEpoch);
    // A restored member has promised nothing, but its history is already in some epoch.
    const own = Math.max(this.replica.state.acceptedEpoch, epochOf(this.replica.lastZxid));
    this.epoch = Math.max(own, this.highestKnownEpoch(), ...accepted) + 1;
    this.replica.save({ acceptedEpoch: this.epoch });
    this.enter(Phase.Discovering);
    this.listener.onProgress();
  }

  private adoptEpoch(): void {
    const clusterId = this.replica.state.clusterId || this.replica.environment.newClusterId();
    this.replica.save({ currentEpoch: this.epoch, clusterId });
    this.enter(Phase.Syncing);
  }

  private enter(phase: Phase): void {
    this.phase = phase;
    this.ownStepDurable = false;
    this.onceDurable(() => (this.ownStepDurable = true));
  }

  private establish(): void {
    const { history, environment, lastZxid } = this.replica;
    history.applyUpTo(lastZxid);
    this.phase = Phase.Broadcasting;
    this.sinceMs = environment.monotonicMs();
    this.durableZxid = lastZxid;
    this.builder = new BatchBuilder(lastZxid, zxidOf(this.epoch, 1));
    this.accepting = this.resignation === null;
    this.primary = environment.application.lead(this);
    this.heartbeats.send(this.learners);
    this.heartbeats.renewLeases(this.learners);
    this.listener.onProgress();
  }

  private commit(): void {
    const { replica } = this;
    const { membership } = replica;
    replica.history.applyUpTo(reachedByQuorum(replica, this.durableZxid, this.learners, ({ ackedZxid }) => ackedZxid));
    if (replica.membership !== membership) replica.environment.requestFlush();
    if (this.resignation === null && !replica.membership.isVoter(this.leaderId)) this.resign('it is no longer a voter');
  }

  private advance(learner: Learner): void {
    if (learner.stage === Stage.Joined && this.bound) {
      learner.stage = Stage.Asked;
      learner.link.send(Message.Epoch).long(this.epoch);
    }
    // A member that has lost its memory cannot tell a deposed leader from the real one, so the others must say.
    const confirmed = this.active && this.heartbeats.confirmedRound > learner.joinRound;
    if (learner.stage === Stage.Promised && (learner.needsRepair ? confirmed : this.phase >= Phase.Syncing)) {
      this.propose();
      learner.startSync();
    }
    const wasReady = learner.stage === Stage.Ready;
    learner.pump(this.active ? this.replica.history.appliedZxid : null);
    // Its answer earns it its first lease.
    if (!wasReady && learner.stage === Stage.Ready) learner.link.send(Message.Heartbeat).long(this.heartbeats.round);
  }

  private drop(learner: Learner): void {
    learner.close();
    this.learners = this.learners.filter((other) => other !== learner);
    this.primary?.onMemberLost(learner.id, learner.heardAtMs + LEASE_MS);
    this.replica.environment.requestFlush();
  }

  private onceDurable(callback: () => unknown): void {
    const { environment } = this.replica;
    environment.store.whenDurable(() => {
      callback();
      environment.requestFlush();
    });
  }
}
