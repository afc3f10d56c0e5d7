import { DecodeError, isEpoch, type Reader, type Writer } from '@quorate/protocol';

/** The peer protocol. A change to a number or a layout needs a new version in the link's handshake. */
export enum Message {
  /** On the election channel, in both directions: a {@link Status}. */
  Status = 1,

  // From a follower or an observer, in the order of a join.
  /** long acceptedEpoch, long clusterId, bool needsRepair */
  Join = 10,
  /** bool raisedAcceptedEpoch, long currentEpoch, long[] epochEnds. The new epoch is durable. */
  Promise = 11,
  ChunkAck = 12,
  /** The history is durable, and after it the epoch. */
  Synced = 13,
  /** long zxid: durable up to here */
  Ack = 14,
  /** long round, long stamp, long appliedZxid, int digest, then the application's report */
  HeartbeatAck = 15,
  /** The application's request. */
  Request = 16,

  // From the leader.
  /** long epoch */
  Epoch = 20,
  /** long clusterId, long zxid: keep the history up to here */
  Diff = 21,
  /** long clusterId */
  SnapshotStart = 22,
  SnapshotChunk = 23,
  SnapshotEnd = 24,
  /** A batch. */
  Proposal = 25,
  /** All that the leader had when the member joined has been sent. */
  NewLeader = 26,
  /** long zxid */
  Commit = 27,
  /** All that came before NewLeader is committed. */
  Ready = 28,
  /** long round */
  Heartbeat = 29,
  /** long stamp, int durationMs: counted from the member's own stamp, so clocks need not agree */
  Lease = 30,
  /** The member's digest differs from the quorum's. */
  Diverged = 31,
}

export enum Stance {
  /** Free to follow anybody. */
  Looking,
  /** Free, and asking to be followed. */
  Contending,
  /** A quorum has joined it. */
  Leading,
  /** It has been given an epoch, and stays with that leader. */
  Following,
}

/** How much of the one history a member has. */
export interface Position {
  readonly currentEpoch: number;
  readonly lastZxid: number;
}

export function comparePositions(a: Position, b: Position): number {
  return a.currentEpoch - b.currentEpoch || a.lastZxid - b.lastZxid;
}

export interface Status extends Position {
  readonly id: number;
  readonly stance: Stance;
  /** False while it needs repair. Whether its vote counts is for each candidate's member list to say. */
  readonly canVote: boolean;
  readonly acceptedEpoch: number;
  /** 0 from a member without data, which may join any ensemble. */
  readonly clusterId: number;
  /** Where the newest member list that it knows to be committed stands in the history. */
  readonly peersZxid: number;
  readonly clientAddress: string;
  /** For a member whose list is too old to name this one. */
  readonly quorumAddress: string;
}

export function writeStatus(out: Writer, status: Status): void {
  out.byte(status.stance).bool(status.canVote).long(status.acceptedEpoch).long(status.currentEpoch);
  out.long(status.lastZxid).long(status.clusterId).long(status.peersZxid);
  out.string(status.clientAddress).string(status.quorumAddress);
}

/** A leader goes beyond every epoch that it hears of, and would then number its entries inexactly. */
export function readEpoch(from: Reader): number {
  const epoch = from.long();
  if (!isEpoch(epoch)) throw new DecodeError(`the epoch ${epoch} is out of range`);
  return epoch;
}

export function readStatus(id: number, from: Reader): Status {
  return {
    id,
    stance: from.byte(),
    canVote: from.bool(),
    acceptedEpoch: readEpoch(from),
    currentEpoch: readEpoch(from),
    lastZxid: from.long(),
    clusterId: from.long(),
    peersZxid: from.long(),
    clientAddress: from.string(),
    quorumAddress: from.string(),
  };
}
