import type { Reader, Writer } from '@quorate/protocol';
import type { Batch } from './batch';
import type { Peer } from './membership';

/** How often the host calls `tick`. Failures are counted in ticks, so a member that was paused blames nobody else. */
export const TICK_MS = 100;
export const SILENT_TICKS_LIMIT = 10;
/** How long a heartbeat that a quorum answered lets members go on serving. */
export const LEASE_MS = 1000;

/** What a member must remember besides its history. */
export interface DurableState {
  /** It follows no leader of a lower epoch. */
  readonly acceptedEpoch: number;
  /** It holds the whole history that this epoch's leader started with. */
  readonly currentEpoch: number;
  /** Made by an ensemble's first leader; 0 until then. */
  readonly clusterId: number;
  /** It may have lost what it acknowledged, so it has no vote until a leader has replaced its data. */
  readonly needsRepair: boolean;
}

/** Stable storage. Changes become durable in the order of the calls. */
export interface Store {
  /** Bytes that have been appended and are not durable yet. */
  readonly backlogBytes: number;
  /** The batch's bytes are valid only during the call. */
  append(batch: Batch): void;
  truncateAfter(zxid: number): void;
  saveState(state: DurableState): void;
  /** Calls back once every earlier change is durable, and never from inside this call. */
  whenDurable(callback: () => void): void;
}

export enum Channel {
  Election,
  Quorum,
}

/** An ordered stream of messages, to and from a peer that has proved who it is. */
export interface Link {
  readonly peerId: number;
  /** The owner counts it up, and any byte that arrives sets it to 0. */
  silentTicks: number;
  /** Starts a message, which ends where the next one starts, or with the turn. */
  send(type: number): Writer;
  /** Sends what it can of what is pending. The handler hears nothing more. */
  close(): void;
}

export interface LinkHandler {
  /** The reader is valid only during the call. */
  onMessage(type: number, from: Reader): void;
  onClose(): void;
}

export interface SnapshotSource {
  /** The next chunk, which is valid until the next call, or null after the last. */
  next(): Buffer | null;
  close(): void;
}

/** Takes a leader's snapshot. Nothing changes before `install`, and then everything does. */
export interface SnapshotSink {
  add(chunk: Buffer, onStored: () => void): void;
  /** Replaces the state, the history and, in the store's order, what is on disk. */
  install(): void;
  abort(): void;
}

/** How the application adds entries while its member leads. */
export interface Proposer {
  /** Once false, it stays so. What is not proposed then is forwarded again, to the next leader. */
  readonly accepting: boolean;
  readonly nextZxid: number;
  /** Starts the entry for `nextZxid`. */
  begin(): Writer;
  end(): void;
  /** Proposes the entries so far. One that changes the member list must be alone in its batch. */
  propose(): void;
  /** Whether a quorum of this member list is in step with the leader. */
  hasQuorumIn(peers: readonly Peer[]): boolean;
}

/** The application's part of a leader. */
export interface Primary {
  onRequest(memberId: number, from: Reader): void;
  /** The report covers all that the member had seen at `asOfMs`, on the leader's clock. */
  onReport(memberId: number, from: Reader, asOfMs: number): void;
  /** The member may go on serving, unreported, until `leaseEndMs`. */
  onMemberLost(memberId: number, leaseEndMs: number): void;
}

/** What is replicated. */
export interface Application {
  /** Of the state as it is now. */
  openSnapshot(): SnapshotSource;
  receiveSnapshot(): SnapshotSink;
  /** This member leads, and has applied its whole history. */
  lead(proposer: Proposer): Primary;
  /**
   * This member follows, and has applied every entry that its earlier requests will ever have.
   * `request` starts a message for the primary.
   */
  follow(request: () => Writer): void;
  /** Ends `lead` or `follow`. */
  suspend(): void;
  writeReport(out: Writer): void;
  /** The member may serve clients until then, on the monotonic clock. */
  setLease(endMs: number): void;
  /** The state differs from the quorum's, so nothing more may be served from it. */
  onDiverged(): void;
}

export interface Environment {
  readonly store: Store;
  readonly application: Application;
  dial(peerId: number, channel: Channel, handler: LinkHandler): Link;
  /** Where clients reach this member, and where followers do. Peers pass these on without reading them. */
  addresses(): { clientAddress: string; quorumAddress: string };
  monotonicMs(): number;
  /** A positive integer that no other ensemble will pick. */
  newClusterId(): number;
  /** Asks for a call to `flush` at the end of this turn. */
  requestFlush(): void;
  log(level: 'info' | 'warn' | 'error', message: string): void;
}
