import type { Batch } from './batch';
import { Message } from './messages';
import type { Link, SnapshotSource } from './ports';
import type { Replica } from './replica';

/** What may be on its way to a member's disk. It bounds the link's queue, and so the delay of a heartbeat. */
const WINDOW_BYTES = 8 << 20;
const WINDOW_CHUNKS = 8;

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

  private sent: Batch | null = null;
  private acked: Batch | null = null;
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
    return this.acked === null ? 0 : this.replica.history.last.endOffset - this.acked.endOffset;
  }

  startSync(): void {
    const { history, state, environment } = this.replica;
    const shared = this.needsRepair ? undefined : history.lastSharedWith(this.epochEnds);
    this.stage = Stage.Syncing;
    this.syncZxid = history.last.lastZxid;
    this.sent = this.acked = shared ?? history.applied;
    if (shared === undefined) {
      environment.log('info', `Sending a snapshot to the member ${this.id}.`);
      this.link.send(Message.SnapshotStart).long(state.clusterId);
      this.snapshot = environment.application.openSnapshot();
    } else {
      this.link.send(Message.Diff).long(state.clusterId).long(shared.lastZxid);
    }
  }

  onChunkAck(): void {
    this.unackedChunks--;
  }

  onAck(zxid: number): void {
    this.ackedZxid = zxid;
    while (this.acked?.next && this.acked.next.lastZxid <= zxid) this.acked = this.acked.next;
  }

  onSynced(): void {
    this.stage = Stage.Synced;
    this.needsRepair = false;
  }

  /** Sends what the windows allow. `committedZxid` is null until the leader is established. */
  pump(committedZxid: number | null): void {
    if (this.snapshot !== null) this.pumpSnapshot(this.snapshot);
    if (this.snapshot !== null || this.sent === null || this.acked === null) return;
    const { link } = this;
    while (this.sent.next !== null && this.sent.endOffset - this.acked.endOffset < WINDOW_BYTES) {
      this.sent = this.sent.next;
      link.send(Message.Proposal).raw(this.sent.memory.bytes);
    }
    if (this.newLeaderDue && this.sent.lastZxid >= this.syncZxid) {
      this.newLeaderDue = false;
      link.send(Message.NewLeader);
    }
    if (committedZxid === null) return;
    const commit = Math.min(committedZxid, this.sent.lastZxid);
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
