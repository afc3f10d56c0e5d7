import type { Random } from '@quorate/host';
import { DecodeError, hex, Reader } from '@quorate/protocol';
import type { Checkpoint, LogStart, Replay, SnapshotLoader } from '@quorate/storage';
import { applyTransaction, configOf, DataTree, type SessionListener, SnapshotDecoder } from '@quorate/tree';
import { Batch, History, type StateMachine } from '@quorate/zab';
import { type MemberAddress, type MemberList, parseMemberList } from './config/members';
import type { Settings } from './config/options';

/** Whoever serves clients from the tree. Applying goes through it, because it has the replies to write. */
export interface TreeUser {
  apply(zxid: number, txn: Reader): void;
  afterBatch(): void;
  onTreeReplaced(): void;
}

const NO_LISTENER: SessionListener = { sessionAttached: () => undefined, sessionDetached: () => undefined };

/** In recovery, a record that does not fit the state is damage rather than a fault of this program. */
function replaying(step: () => void): void {
  try {
    step();
  } catch (error) {
    throw new DecodeError((error as Error).message, { cause: error });
  }
}

/** The tree and the history that leads to it, which change together in recovery and in service alike. */
export class ReplicatedState implements StateMachine<MemberAddress>, Replay {
  tree!: DataTree;
  user: TreeUser | null = null;
  readonly history: History<MemberAddress>;
  /** Random, so that nobody can choose paths that collide. */
  private readonly hashSeed: number;
  private readonly entries = new Reader();
  private readonly txn = new Reader();

  constructor(
    private readonly settings: Settings,
    random: Random,
  ) {
    this.hashSeed = random.bytes(4).readInt32BE();
    this.history = new History(this, settings.retainedHistoryBytes);
    this.reset();
  }

  get digest(): number {
    return this.tree.digest;
  }

  /** The committed members. */
  get memberList(): MemberList {
    const { standalone, members, myId } = this.settings;
    const alone = { id: myId, host: 'localhost', quorumPort: 0, electionPort: 0 };
    return this.inForce(this.tree.config) ?? { version: 0, members: standalone ? [alone] : members };
  }

  get peers(): readonly MemberAddress[] {
    return this.memberList.members;
  }

  get peersZxid(): number {
    return this.memberList.version;
  }

  peersProposedIn(batch: Batch): readonly MemberAddress[] | null {
    if (batch.firstZxid !== batch.lastZxid) return null;
    const txn = batch.entries(this.entries);
    txn.int();
    const config = configOf(txn);
    return config === null ? null : (this.inForce(config)?.members ?? null);
  }

  apply(batch: Batch): void {
    const { tree, user, txn } = this;
    const { onApplied } = this.settings;
    const entries = batch.entries(this.entries);
    let zxid = batch.firstZxid;
    try {
      for (; zxid <= batch.lastZxid; zxid++) {
        const start = entries.skip(entries.int());
        txn.set(batch.memory, start, entries.at);
        if (user === null) applyTransaction(tree, zxid, txn, null, NO_LISTENER);
        else user.apply(zxid, txn);
        onApplied?.(zxid, tree.digest, batch.memory.bytes.subarray(start, entries.at));
      }
    } catch (error) {
      // Never a DecodeError, which would cost only the link that the commit came on.
      throw new Error(`the transaction ${hex(zxid)} cannot be applied: ${(error as Error).message}`, { cause: error });
    }
    user?.afterBatch();
  }

  reset(): void {
    this.replace(DataTree.initial(this.hashSeed));
  }

  loadSnapshot(): SnapshotLoader {
    const decoder = new SnapshotDecoder(this.hashSeed);
    return { add: (chunk) => decoder.add(chunk), finish: () => this.replace(decoder.finish()) };
  }

  logStart(): LogStart {
    return { zxid: this.tree.zxid, digest: this.digest, unapplied: this.history.unapplied() };
  }

  startLog({ zxid, digest }: Checkpoint): void {
    // Before a leader's snapshot, the log may end in entries that were never committed. Those must not be applied.
    if (this.history.find(zxid) !== undefined) this.commit(zxid);
    if (this.tree.zxid !== zxid || this.digest !== digest) {
      throw new DecodeError(`it starts at ${hex(zxid)}, a state that the files before it do not reach`);
    }
    this.truncateAfter(zxid);
  }

  append(bytes: Buffer): void {
    replaying(() => this.history.append(Batch.read(Reader.of(bytes))));
  }

  truncateAfter(zxid: number): void {
    replaying(() => this.history.truncateAfter(zxid));
  }

  commit(zxid: number): void {
    replaying(() => this.history.applyUpTo(zxid));
  }

  private inForce(config: string): MemberList | null {
    const list = parseMemberList(config);
    return this.settings.reconfigEnabled && !this.settings.standalone && list.version > 0 ? list : null;
  }

  private replace(tree: DataTree): void {
    this.tree = tree;
    this.history.reset(tree.zxid);
    this.user?.onTreeReplaced();
  }
}
