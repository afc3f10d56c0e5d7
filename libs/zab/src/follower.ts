import { DecodeError, epochOf, hex, type Reader } from '@quorate/protocol';
import { Batch } from './batch';
import { Message, readEpoch } from './messages';
import { Channel, type Link, type LinkHandler, SILENT_TICKS_LIMIT, type SnapshotSink } from './ports';
import type { Replica, Role, RoleListener } from './replica';

/** Follows one leader over one link. An observer does just the same: it is the leader that doesn't count it. */
export class Follower implements Role, LinkHandler {
  active = false;
  private epoch = 0;
  private closed = false;
  private snapshot: SnapshotSink | null = null;
  private unacknowledged = false;
  private round = 0;
  private ticksSinceAnswer = 0;
  private readonly link: Link;

  constructor(
    private readonly replica: Replica,
    readonly leaderId: number,
    private readonly listener: RoleListener,
  ) {
    const { acceptedEpoch, needsRepair } = replica.state;
    this.link = replica.environment.dial(leaderId, Channel.Quorum, this);
    this.link.send(Message.Join).long(acceptedEpoch).long(replica.dataClusterId).bool(needsRepair);
  }

  get bound(): boolean {
    return this.epoch > 0;
  }

  tick(): void {
    // On a slow link, heartbeats wait behind a snapshot or a backlog. The leader must hear that its bytes arrive.
    if (++this.ticksSinceAnswer > 2 && this.link.silentTicks === 0) this.answerHeartbeat(this.round);
    if (++this.link.silentTicks > SILENT_TICKS_LIMIT) this.listener.onEnd(`the leader ${this.leaderId} is silent`);
  }

  flush(): void {
    if (!this.unacknowledged) return;
    this.unacknowledged = false;
    const zxid = this.replica.lastZxid;
    this.onceDurable(() => this.link.send(Message.Ack).long(zxid));
  }

  close(): void {
    this.closed = true;
    this.snapshot?.abort();
    this.link.close();
  }

  onClose(): void {
    this.listener.onEnd(`the link to the leader ${this.leaderId} closed`);
  }

  onMessage(type: Message, from: Reader): void {
    const { history, environment } = this.replica;
    switch (type) {
      case Message.Proposal:
        return this.append(Batch.read(from));
      case Message.Commit:
        return history.applyUpTo(from.long());
      case Message.Heartbeat:
        return this.answerHeartbeat(from.long());
      case Message.Lease:
        return environment.application.setLease(from.long() + from.int());
      case Message.Epoch:
        return this.promise(readEpoch(from));
      case Message.Diff:
        this.adoptCluster(from.long());
        return this.keepUpTo(from.long());
      case Message.SnapshotStart:
        this.adoptCluster(from.long());
        this.snapshot?.abort();
        this.snapshot = environment.application.receiveSnapshot();
        return;
      case Message.SnapshotChunk:
        return this.snapshot?.add(from.rest(), () => this.closed || this.link.send(Message.ChunkAck));
      case Message.SnapshotEnd:
        this.snapshot?.install();
        this.snapshot = null;
        return environment.log('info', `Installed a snapshot from the leader, at ${hex(this.replica.lastZxid)}.`);
      case Message.NewLeader:
        return this.finishSync();
      case Message.Ready:
        this.active = true;
        environment.application.follow(() => this.link.send(Message.Request));
        return this.listener.onProgress();
      case Message.Diverged:
        this.replica.markDiverged();
        return this.listener.onEnd('it needs repair');
      default:
        throw new DecodeError(`a leader cannot send the message ${type}`);
    }
  }

  private promise(epoch: number): void {
    const { replica } = this;
    if (epoch < replica.state.acceptedEpoch) return this.listener.onEnd(`the leader's epoch ${epoch} is over`);
    // Two leaders can pick the same epoch, but only one can raise a majority to it.
    const raised = epoch > replica.state.acceptedEpoch;
    if (raised) replica.save({ acceptedEpoch: epoch });
    this.epoch = epoch;
    this.onceDurable(() => {
      const out = this.link.send(Message.Promise).bool(raised).long(replica.currentEpoch);
      out.list(replica.history.epochEnds(), (_, zxid) => out.long(zxid));
    });
    this.listener.onProgress();
  }

  private adoptCluster(clusterId: number): void {
    if (clusterId !== this.replica.state.clusterId) this.replica.save({ clusterId });
  }

  private keepUpTo(zxid: number): void {
    if (zxid === this.replica.lastZxid) return;
    if (!this.replica.history.canTruncateAfter(zxid)) throw new DecodeError(`its history cannot start at ${hex(zxid)}`);
    this.replica.environment.log('info', `Dropping the entries after ${hex(zxid)}, which were never committed.`);
    this.replica.history.truncateAfter(zxid);
    this.replica.environment.store.truncateAfter(zxid);
  }

  private append(batch: Batch): void {
    const { history, environment } = this.replica;
    if (!history.canAppend(batch) || epochOf(batch.firstZxid) > this.epoch) {
      throw new DecodeError(`its entry ${hex(batch.firstZxid)} is out of order`);
    }
    history.append(batch);
    environment.store.append(batch);
    this.unacknowledged = true;
    environment.requestFlush();
  }

  /** The store keeps the order: a member that had the epoch without the history could win a vote and lose writes. */
  private finishSync(): void {
    const zxid = this.replica.lastZxid;
    this.replica.save({ currentEpoch: this.epoch, needsRepair: false });
    this.onceDurable(() => {
      this.link.send(Message.Ack).long(zxid);
      this.link.send(Message.Synced);
    });
  }

  private answerHeartbeat(round: number): void {
    const { history, environment } = this.replica;
    this.round = round;
    this.ticksSinceAnswer = 0;
    const out = this.link.send(Message.HeartbeatAck).long(round).long(Math.floor(environment.monotonicMs()));
    environment.application.writeReport(out.long(history.appliedZxid).int(history.batches.digestAt(history.applied)));
  }

  private onceDurable(callback: () => unknown): void {
    this.replica.environment.store.whenDurable(() => this.closed || callback());
  }
}
