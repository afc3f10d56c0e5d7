import { counterOf, epochOf, hex } from '@quorate/protocol';
import assert from 'node:assert/strict';
import { Batch } from './batch';
import { Membership, type Peer } from './membership';

/** What the objects around a batch's bytes cost, so that many tiny batches count for what they take. */
const BATCH_OVERHEAD_BYTES = 400;
/** Fills the slot of a batch that has been let go, so that it can be collected. */
const NOTHING = Batch.endingAt(0);

export interface StateMachine<P extends Peer> {
  readonly digest: number;
  /** The committed member list. */
  readonly peers: readonly P[];
  /** The entry that put it in force, or 0. */
  readonly peersZxid: number;
  /** The member list that applying this batch will put in force, if it changes it. */
  peersProposedIn(batch: Batch): readonly P[] | null;
  apply(batch: Batch): void;
}

interface MemberChange<P> {
  readonly zxid: number;
  readonly peers: readonly P[];
}

/**
 * The end of the log, in memory: every batch that is not applied yet, and recent ones for members that lag.
 * Batches are linked, so whoever holds one can go on from it even after the history has let it go.
 */
export class History<P extends Peer = Peer> {
  /** The first of these only marks where the history starts. */
  private batches: Batch[] = [];
  private start = 0;
  last!: Batch;
  applied!: Batch;
  membership!: Membership<P>;
  peersZxid = 0;
  private changes: MemberChange<P>[] = [];

  constructor(
    private readonly machine: StateMachine<P>,
    private readonly retainedBytes: number,
  ) {}

  /** Forgets everything, for a state machine that has been set to a snapshot at `zxid`. */
  reset(zxid: number): void {
    this.last = this.applied = Batch.endingAt(zxid);
    this.applied.digest = this.machine.digest;
    this.batches = [this.last];
    this.start = 0;
    this.setChanges([]);
  }

  canAppend({ previousZxid, firstZxid }: Batch): boolean {
    return previousZxid === this.last.lastZxid && (firstZxid === previousZxid + 1 || counterOf(firstZxid) === 1);
  }

  append(batch: Batch): void {
    const { last } = this;
    if (!this.canAppend(batch)) assert.fail(`the entry ${hex(batch.firstZxid)} does not follow ${hex(last.lastZxid)}`);
    // First, because it throws if the batch is malformed.
    const peers = this.machine.peersProposedIn(batch);
    batch.endOffset = last.endOffset + batch.memory.bytes.length + BATCH_OVERHEAD_BYTES;
    this.batches.push((this.last = last.next = batch));
    if (peers !== null) this.setChanges([...this.changes, { zxid: batch.lastZxid, peers }]);
  }

  canTruncateAfter(zxid: number): boolean {
    return this.indexOf(zxid) !== -1 && zxid >= this.applied.lastZxid;
  }

  truncateAfter(zxid: number): void {
    assert(this.canTruncateAfter(zxid), `the history cannot be cut at ${hex(zxid)}`);
    const index = this.indexOf(zxid);
    this.batches.length = index + 1;
    this.last = this.batches[index];
    this.last.next = null;
    this.setChanges(this.changes.filter((change) => change.zxid <= zxid));
  }

  /** Applies the batches up to `zxid`, which must be committed. */
  applyUpTo(zxid: number): void {
    for (let batch = this.applied.next; batch !== null && batch.lastZxid <= zxid; batch = batch.next) {
      this.applied = batch;
      this.machine.apply(batch);
      batch.digest = this.machine.digest;
      if (this.changes.at(0)?.zxid === batch.lastZxid) this.setChanges(this.changes.slice(1));
    }
    this.trim();
  }

  /** Another member knows that the member list at `zxid` is committed. If it is waiting here, it takes effect. */
  learnOfChange(zxid: number): void {
    if (this.changes.some((change) => change.zxid === zxid)) this.applyUpTo(zxid);
  }

  unapplied(): Batch[] {
    return this.batches.slice(this.indexOf(this.applied.lastZxid) + 1);
  }

  /** The batch that ends at `zxid`, if it is still held. */
  find(zxid: number): Batch | undefined {
    return this.batches[this.indexOf(zxid)];
  }

  /** The last zxid of each epoch that is held. One leader wrote each epoch, so these describe the whole history. */
  epochEnds(): number[] {
    return this.batches
      .slice(this.start)
      .filter(({ lastZxid, next }) => next === null || epochOf(next.lastZxid) !== epochOf(lastZxid))
      .map(({ lastZxid }) => lastZxid);
  }

  /** The last batch that another history shares with this one, if it is still held. */
  lastSharedWith(otherEnds: readonly number[]): Batch | undefined {
    for (const ownEnd of this.epochEnds().reverse()) {
      const otherEnd = otherEnds.find((zxid) => epochOf(zxid) === epochOf(ownEnd));
      if (otherEnd !== undefined) return this.find(Math.min(ownEnd, otherEnd));
    }
    return undefined;
  }

  private setChanges(changes: MemberChange<P>[]): void {
    this.changes = changes;
    this.peersZxid = this.machine.peersZxid;
    this.membership = new Membership([this.machine.peers, ...changes.map(({ peers }) => peers)]);
  }

  private indexOf(zxid: number): number {
    let low = this.start;
    let high = this.batches.length - 1;
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.batches[middle].lastZxid < zxid) low = middle + 1;
      else high = middle;
    }
    return this.batches[low].lastZxid === zxid ? low : -1;
  }

  private trim(): void {
    const { batches, applied } = this;
    while (applied.endOffset - batches[this.start].endOffset > this.retainedBytes) batches[this.start++] = NOTHING;
    if (this.start < 1024 || this.start < batches.length / 2) return;
    this.batches = batches.slice(this.start);
    this.start = 0;
  }
}
