import { Message } from './messages';
import type { Link, SnapshotSource } from './ports';
import type { Replica } from './replica';

/** What may be on its way to a member's disk. It bounds the link's queue, and so the delay of a heartbeat. */
const WINDOW_BYTES = 8 << 20;
const WINDOW_CHUNKS = 8;
const BEFORE_SYNC = Infinity;

export enum Stage {
  Connected,
  Joined,
  /** It has been told the epoch. */
  Asked,
  Promised,
  Syncing,
  /** It has the leader's history and epoch on disk, so its acknowledgements count. */
  Synced,
  Ready,
}

/** The leader's view of a follower or an observer, and the stream that brings it up to date and keeps it so. */
export class Learner {
  stage = Stage.Connected;
  acceptedEpoch = 0;
  needsRepair = false;
  /** Its promise counts towards the leader's quorum. */
  supports = false;
  epochEnds: readonly number[] = [];
  /** The leader's last zxid when the sync began. */
  syncZxid = 0;
  ackedZxid = 0;

  /** The heartbeat round that was the latest when it joined, and the latest that it has answered. */
  joinRound = 0;
  answeredRound = 0;
  /** From its latest answer: when that arrived, and its own clock then, or null once a lease has gone out for it. */
  heardAtMs = -Infinity;
  stamp: number | null = null;
  /** The last zxid at which its digest was the leader's, and the first since then at which it was not. */
  agreedZxid = -1;
  differingZxid: number | null = null;

  /** The indexes in the history of the last batch that it has acknowledged, and of the last that it was sent. */
  acked = BEFORE_SYNC;
  private sent = BEFORE_SYNC;
  private sentCommit = -1;
  private newLeaderDue = true;
  private snapshot: SnapshotSource | null = null;
  private unackedChunks = 0;

  constructor(
    readonly link: Link,
    private readonly replica: Replica,
  ) {}

  get id(): number {
    return this.link.peerId;
  }

  get canVote(): boolean {
    return this.stage >= Stage.Joined && !this.needsRepair;
  }

  /** The history that the leader keeps in memory for this member's sake. */
  get lagBytes(): number {
    const { batches } = this.replica.history;
    return this.acked === BEFORE_SYNC ? 0 : batches.bytesBetween(this.acked, batches.last);
  }

  startSync(): void {
    const { history, state, environment } = this.replica;
    const shared = this.needsRepair ? undefined : history.lastSharedWith(this.epochEnds);
    this.stage = Stage.Syncing;
    this.syncZxid = history.lastZxid;
    this.sent = this.acked = shared ?? history.applied;
    if (shared === undefined) {
      environment.log('info', `Sending a snapshot to the member ${this.id}.`);
      this.link.send(Message.SnapshotStart).long(state.clusterId);
      this.snapshot = environment.application.openSnapshot();
    } else {
      this.link.send(Message.Diff).long(state.clusterId).long(history.batches.lastZxidAt(shared));
    }
  }

  onChunkAck(): void {
    this.unackedChunks--;
  }

  onAck(zxid: number): void {
    this.ackedZxid = zxid;
    const { batches } = this.replica.history;
    while (this.acked < this.sent && batches.lastZxidAt(this.acked + 1) <= zxid) this.acked++;
  }

  onSynced(): void {
    this.stage = Stage.Synced;
    this.needsRepair = false;
  }

  /** Sends what the windows allow. `committedZxid` is null until the leader is established. */
  pump(committedZxid: number | null): void {
    if (this.snapshot !== null) this.pumpSnapshot(this.snapshot);
    if (this.snapshot !== null || this.sent === BEFORE_SYNC) return;
    const { link } = this;
    const { batches } = this.replica.history;
    while (this.sent < batches.last && batches.bytesBetween(this.acked, this.sent) < WINDOW_BYTES) {
      const { memory, start, length } = batches.at(++this.sent);
      link.send(Message.Proposal).copy(memory, start, length);
    }
    const sentZxid = batches.lastZxidAt(this.sent);
    if (this.newLeaderDue && sentZxid >= this.syncZxid) {
      this.newLeaderDue = false;
      link.send(Message.NewLeader);
    }
    if (committedZxid === null) return;
    const commit = Math.min(committedZxid, sentZxid);
    if (commit > this.sentCommit) link.send(Message.Commit).long((this.sentCommit = commit));
    if (this.stage === Stage.Synced && commit >= this.syncZxid) {
      this.stage = Stage.Ready;
      link.send(Message.Ready);
    }
  }

  close(): void {
    this.snapshot?.close();
    this.link.close();
  }

  private pumpSnapshot(snapshot: SnapshotSource): void {
    for (; this.unackedChunks < WINDOW_CHUNKS; this.unackedChunks++) {
      const chunk = snapshot.next();
      if (chunk === null) {
        this.snapshot = null;
        this.link.send(Message.SnapshotEnd);
        return;
      }
      this.link.send(Message.SnapshotChunk).raw(chunk);
    }
  }
}
