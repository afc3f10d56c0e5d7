import type { MemberRole } from '@quorate/protocol';
import { chooseLeader } from './election';
import { Follower } from './follower';
import { Gossip } from './gossip';
import type { History } from './history';
import { Leader, type Leadership } from './leader';
import { Stance, type Status } from './messages';
import { Channel, type DurableState, type Environment, type Link, type LinkHandler } from './ports';
import { type MemberSettings, Replica, type Role, type RoleListener } from './replica';

const PATIENT_TICKS = 3;

/** One member of an ensemble. It does nothing by itself: ticks, messages, disk completions and flushes drive it. */
export class Member implements RoleListener {
  private readonly replica: Replica;
  private readonly gossip: Gossip;
  private role: Role | null = null;
  private freeTicks = 0;
  /** A leader that could not be joined is not tried again before the next tick, or its next word. */
  private refusedBy: Status | undefined;
  private readonly strangers = new Set<number>();
  private onStopped: (() => void) | null = null;
  private closed = false;

  constructor(
    settings: MemberSettings,
    private readonly environment: Environment,
    history: History,
    state: DurableState,
  ) {
    this.replica = new Replica(settings, environment, history, state);
    this.gossip = new Gossip(
      this.replica,
      () => this.status(),
      () => this.reconsider(),
    );
  }

  status(): Status {
    const { settings, state, history, currentEpoch, lastZxid, dataClusterId: clusterId } = this.replica;
    const { role } = this;
    const bound = role?.bound === true;
    const leads = role instanceof Leader;
    const stance = leads ? (bound ? Stance.Leading : Stance.Contending) : bound ? Stance.Following : Stance.Looking;
    const position = {
      acceptedEpoch: state.acceptedEpoch,
      currentEpoch,
      lastZxid,
      clusterId,
      peersZxid: history.peersZxid,
    };
    return { id: settings.id, stance, canVote: !state.needsRepair, ...position, ...this.environment.addresses() };
  }

  /** What a member last said of itself, if it can be heard. */
  statusOf(id: number): Status | undefined {
    return id === this.replica.settings.id ? this.status() : this.gossip.statuses.get(id);
  }

  roleOf(id: number): MemberRole {
    const stance = this.statusOf(id)?.stance;
    const joining = id === this.replica.settings.id && this.role?.active !== true;
    if (stance === undefined) return 'unreachable';
    if (joining || stance < Stance.Leading) return 'looking';
    if (stance === Stance.Following) return this.replica.membership.isVoter(id) ? 'follower' : 'observer';
    return this.replica.settings.standalone ? 'standalone' : 'leader';
  }

  /** Null unless it leads. */
  leadership(): Leadership | null {
    return this.role instanceof Leader && this.role.active ? this.role.describe() : null;
  }

  tick(): void {
    this.freeTicks++;
    this.refusedBy = undefined;
    this.gossip.tick();
    this.role?.tick();
    this.reconsider();
  }

  flush(): void {
    this.role?.flush();
  }

  /** Null refuses the link. */
  accept(channel: Channel, link: Link): LinkHandler | null {
    if (channel === Channel.Election) return this.gossip.accept(link);
    return this.role instanceof Leader ? this.role.accept(link) : null;
  }

  /** Leaves the ensemble. A leader first gets what it has proposed committed, and tells its followers so. */
  stop(onStopped: () => void): void {
    this.onStopped = onStopped;
    if (this.role instanceof Leader) this.role.resign('it is shutting down');
    else this.onEnd('it is shutting down');
  }

  /** Leaves at once. */
  close(): void {
    this.closed = true;
    this.gossip.close();
    this.leaveRole();
  }

  onProgress(): void {
    const { id } = this.replica.settings;
    if (this.role?.active === true && !this.replica.settings.standalone) {
      const what = this.role.leaderId === id ? 'Leading' : `Following the member ${this.role.leaderId}`;
      this.environment.log('info', `${what} in epoch ${this.replica.currentEpoch}.`);
    }
    this.gossip.announce();
  }

  onEnd(reason: string): void {
    const { role } = this;
    if (role?.active === true && !this.replica.settings.standalone) {
      const what = role instanceof Leader ? 'leading' : 'following';
      this.environment.log(this.onStopped === null ? 'warn' : 'info', `No longer ${what}: ${reason}.`);
    }
    if (this.onStopped !== null) {
      this.close();
      return this.onStopped();
    }
    if (role?.bound === true) this.freeTicks = 0;
    this.refusedBy = role === null ? undefined : this.gossip.statuses.get(role.leaderId);
    this.leaveRole();
    this.reconsider();
    this.gossip.announce();
  }

  private leaveRole(): void {
    const wasActive = this.role?.active === true;
    this.role?.close();
    this.role = null;
    if (wasActive) this.environment.application.suspend();
  }

  private reconsider(): void {
    if (this.closed || this.onStopped !== null || this.role?.bound === true) return;
    const { replica } = this;
    const peers = [...this.gossip.statuses.values()].filter((peer) => this.isOfThisEnsemble(peer));
    if (this.mayHaveBeenWiped(peers)) {
      const why = 'The ensemble has data that this member has never had, or has lost.';
      this.environment.log('info', `${why} This member neither serves nor votes until the leader has sent it.`);
      // Not saved yet: the flag goes to disk with the first epoch, and until then it is worked out afresh.
      replica.state = { ...replica.state, needsRepair: true };
      this.leaveRole();
      this.gossip.announce();
    }
    // Else it would wait for the votes of removed members, who refuse them if their logs are longer, and cannot lead.
    for (const { peersZxid } of replica.state.needsRepair ? [] : peers) replica.history.learnOfChange(peersZxid);
    let leaderId = chooseLeader(this.status(), peers, replica.membership, this.freeTicks < PATIENT_TICKS);
    if (this.refusedBy !== undefined && peers.includes(this.refusedBy) && leaderId === this.refusedBy.id) {
      leaderId = null;
    }
    if (leaderId === (this.role?.leaderId ?? null)) return;
    this.leaveRole();
    if (leaderId === replica.settings.id) this.role = new Leader(replica, () => this.highestKnownEpoch(), this);
    else if (leaderId !== null) this.role = new Follower(replica, leaderId, this);
    this.gossip.announce();
  }

  /** An empty or newly restored directory, in an ensemble that has gone further, may once have held acknowledged writes. */
  private mayHaveBeenWiped(peers: readonly Status[]): boolean {
    const { state, lastZxid } = this.replica;
    return !state.needsRepair && state.acceptedEpoch === 0 && peers.some((peer) => peer.lastZxid > lastZxid);
  }

  private highestKnownEpoch(): number {
    const peers = [...this.gossip.statuses.values()].filter((peer) => this.isOfThisEnsemble(peer));
    return Math.max(0, ...peers.map(({ acceptedEpoch }) => acceptedEpoch));
  }

  private isOfThisEnsemble({ id, clusterId }: Status): boolean {
    const own = this.replica.dataClusterId;
    if (own === 0 || clusterId === 0 || own === clusterId) return true;
    if (!this.strangers.has(id)) {
      const cure = 'Check the server lines, or empty the data directory of the one that does not belong.';
      this.environment.log('error', `The member ${id} holds the data of another ensemble than this one. ${cure}`);
    }
    this.strangers.add(id);
    return false;
  }
}
