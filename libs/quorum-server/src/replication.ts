import type { Host } from '@quorate/host';
import type { Writer } from '@quorate/protocol';
import type { Storage } from '@quorate/storage';
import { SnapshotEncoder } from '@quorate/tree';
import type { Application, Batch, DurableState, Primary, Proposer, SnapshotSink, Store } from '@quorate/zab';
import type { Clients } from './clients/clients';
import type { EventLoop } from './event-loop';
import { Sequencer } from './leader/sequencer';
import type { ReplicatedState } from './replicated-state';
import { Forwarder } from './requests';

/** Gives ZAB its store, in terms of the data directory. */
export class DiskStore implements Store {
  constructor(
    private readonly storage: Storage,
    private readonly state: ReplicatedState,
    private readonly loop: EventLoop,
  ) {}

  get backlogBytes(): number {
    return this.storage.backlogBytes;
  }

  append(batch: Batch): void {
    this.storage.append(batch.bytes, this.state.tree.zxid);
  }

  truncateAfter(zxid: number): void {
    this.storage.truncateAfter(zxid);
  }

  saveState(state: DurableState): void {
    this.storage.saveState(state);
  }

  whenDurable(callback: () => void): void {
    this.storage.whenDurable(() => this.loop.guard(callback));
  }
}

/** Gives ZAB its application, in terms of the tree and the clients. */
export class TreeApplication implements Application {
  /** Null unless this member leads. */
  sequencer: Sequencer | null = null;

  constructor(
    private readonly host: Host,
    private readonly storage: Storage,
    private readonly state: ReplicatedState,
    private readonly clients: Clients,
    private readonly onLease: () => void,
  ) {}

  tick(): void {
    const { storage, state, clients } = this;
    this.sequencer?.tick(clients.takeActiveIds());
    // Relative to the tree, so that snapshots cost a fixed share of the writes however large it is.
    const due = storage.logBytes >= Math.max(clients.settings.snapshotAfterBytes, state.tree.nodes.bytes / 2);
    if (due && storage.canSnapshot && clients.submitter !== null)
      storage.snapshot(state.logStart(), this.openSnapshot());
  }

  openSnapshot(): SnapshotEncoder {
    return new SnapshotEncoder(this.state.tree);
  }

  receiveSnapshot(): SnapshotSink {
    const loader = this.state.loadSnapshot();
    const incoming = this.storage.receiveSnapshot();
    return {
      add: (chunk, onStored) => {
        loader.add(chunk);
        incoming.add(chunk, () => this.clients.loop.guard(onStored));
      },
      install: () => {
        loader.finish();
        this.clients.revokeLease();
        incoming.install(this.state.logStart());
      },
      abort: () => incoming.abort(),
    };
  }

  lead(proposer: Proposer): Primary {
    this.sequencer = new Sequencer(this.state, proposer, this.host, this.clients.settings);
    this.clients.submitTo(this.sequencer);
    return this.sequencer;
  }

  follow(request: () => Writer): void {
    this.clients.submitTo(new Forwarder(request));
  }

  suspend(): void {
    this.sequencer = this.clients.submitter = null;
  }

  writeReport(out: Writer): void {
    // Before it follows, the leader may not be listening yet.
    if (this.clients.submitter !== null) for (const id of this.clients.takeActiveIds()) out.long(id);
  }

  setLease(endMs: number): void {
    this.clients.extendLease(endMs);
    this.onLease();
  }

  onDiverged(): void {
    this.clients.revokeLease();
  }
}
