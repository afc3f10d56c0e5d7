export interface Peer {
  readonly id: number;
  readonly observer?: boolean;
}

/**
 * The member lists that are in force: the committed one, then any in the log that may yet commit. A quorum is a
 * majority of each, so a leader under the old list and one under the new always have a voter in common.
 */
export class Membership<P extends Peer = Peer> {
  /** Of all the lists, each as the latest list has it. */
  readonly peers: readonly P[];
  private readonly voterLists: readonly (readonly number[])[];

  constructor(lists: readonly (readonly P[])[]) {
    this.peers = [...new Map(lists.flat().map((peer) => [peer.id, peer])).values()];
    this.voterLists = lists.map((list) => list.filter(({ observer }) => observer !== true).map(({ id }) => id));
  }

  get isChanging(): boolean {
    return this.voterLists.length > 1;
  }

  isVoter(id: number): boolean {
    return this.voterLists.some((voters) => voters.includes(id));
  }

  hasQuorum(counts: (id: number) => boolean): boolean {
    return this.voterLists.every((voters) => 2 * voters.filter(counts).length > voters.length);
  }

  /** The highest value that a quorum has reached. */
  reachedByQuorum(valueOf: (id: number) => number): number {
    let reached = Infinity;
    for (const voters of this.voterLists) {
      const values = voters.map(valueOf).sort((a, b) => b - a);
      reached = Math.min(reached, values[voters.length >> 1]);
    }
    return reached;
  }
}
