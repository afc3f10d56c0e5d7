import { counterOf, epochOf, hex, zxidOf } from '@quorate/protocol';
import assert from 'node:assert/strict';
import type { Batch } from './batch';
import { BatchQueue } from './batch-queue';
import { Membership, type Peer } from './membership';

export interface StateMachine<P extends Peer> {
  readonly digest: number;
  /** The committed member list. */
  readonly peers: readonly P[];
  /** The entry that put it in force, or 0. */
  readonly peersZxid: number;
  /** The member list that applying this batch will put in force, if it changes it. */
  peersProposedIn(batch: Batch): readonly P[] | null;
  /** The batch's bytes are valid only during the call. */
  apply(batch: Batch): void;
}

interface MemberChange<P> {
  readonly zxid: number;
  readonly peers: readonly P[];
}

/** The end of the log, in memory: every batch that is not applied yet, and recent ones for members that lag. */
export class History<P extends Peer = Peer> {
  batches!: BatchQueue;
  /** The index of the last batch that is applied. */
  applied = 0;
  /** The index of a batch that must stay, with all after it, because some member is still to get those. */
  neededFrom = Infinity;
  membership!: Membership<P>;
  peersZxid = 0;
  private changes: MemberChange<P>[] = [];

  constructor(
    private readonly machine: StateMachine<P>,
    private readonly retainedBytes: number,
  ) {}

  get lastZxid(): number {
    return this.batches.lastZxidAt(this.batches.last);
  }

  get appliedZxid(): number {
    return this.batches.lastZxidAt(this.applied);
  }

  /** Forgets everything, for a state machine that has been set to a snapshot at `zxid`. */
  reset(zxid: number): void {
    this.batches = new BatchQueue(zxid);
    this.applied = this.batches.first;
    this.batches.setDigest(this.applied, this.machine.digest);
    this.setChanges([]);
  }

  canAppend({ previousZxid, firstZxid }: Batch): boolean {
    return previousZxid === this.lastZxid && (firstZxid === previousZxid + 1 || counterOf(firstZxid) === 1);
  }

  append(batch: Batch): void {
    if (!this.canAppend(batch)) assert.fail(`the entry ${hex(batch.firstZxid)} does not follow ${hex(this.lastZxid)}`);
    // First, because it throws if the batch is malformed.
    const peers = this.machine.peersProposedIn(batch);
    this.batches.push(batch);
    if (peers !== null) this.setChanges([...this.changes, { zxid: batch.lastZxid, peers }]);
  }

  canTruncateAfter(zxid: number): boolean {
    return this.find(zxid) !== undefined && zxid >= this.appliedZxid;
  }

  truncateAfter(zxid: number): void {
    assert(this.canTruncateAfter(zxid), `the history cannot be cut at ${hex(zxid)}`);
    this.batches.dropAfter(this.batches.indexReaching(zxid));
    this.setChanges(this.changes.filter((change) => change.zxid <= zxid));
  }

  /** Applies the batches up to `zxid`, which must be committed. */
  applyUpTo(zxid: number): void {
    const { batches, machine } = this;
    while (this.applied < batches.last && batches.lastZxidAt(this.applied + 1) <= zxid) {
      machine.apply(batches.at(++this.applied));
      batches.setDigest(this.applied, machine.digest);
      if (this.changes.at(0)?.zxid === this.appliedZxid) this.setChanges(this.changes.slice(1));
    }
    while (batches.first < this.neededFrom && batches.bytesBetween(batches.first, this.applied) > this.retainedBytes) {
      batches.dropFirst();
    }
  }

  /** Another member knows that the member list at `zxid` is committed. If it is waiting here, it takes effect. */
  learnOfChange(zxid: number): void {
    if (this.changes.some((change) => change.zxid === zxid)) this.applyUpTo(zxid);
  }

  /** Copies of their bytes. */
  unapplied(): Buffer[] {
    const { batches, applied } = this;
    return Array.from({ length: batches.last - applied }, (_, at) => Buffer.from(batches.at(applied + 1 + at).bytes));
  }

  /** The index of the batch that ends at `zxid`, if it is still held. */
  find(zxid: number): number | undefined {
    const index = this.batches.indexReaching(zxid);
    return this.batches.lastZxidAt(index) === zxid ? index : undefined;
  }

  /** The last zxid of each epoch that is held. One leader wrote each epoch, so these describe the whole history. */
  epochEnds(): number[] {
    const { batches } = this;
    const ends: number[] = [];
    for (let index = batches.last; index >= batches.first;) {
      ends.unshift(batches.lastZxidAt(index));
      index = batches.indexReaching(zxidOf(epochOf(ends[0]), 0)) - 1;
    }
    return ends;
  }

  /** The index of the last batch that another history shares with this one, if it is still held. */
  lastSharedWith(otherEnds: readonly number[]): number | undefined {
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
}
