import { Message, readStatus, type Status, writeStatus } from './messages';
import { Channel, type Link, type LinkHandler, SILENT_TICKS_LIMIT } from './ports';
import type { Replica } from './replica';

/**
 * Keeps a link to every other member, on which both say how they stand. Either may dial, since during a change of
 * members only one may know the other. If both do, the higher id's link is kept.
 */
export class Gossip {
  private readonly links = new Map<number, Link>();
  /** From the peers that can be heard now. */
  readonly statuses = new Map<number, Status>();

  constructor(
    private readonly replica: Replica,
    private readonly ownStatus: () => Status,
    private readonly onChange: () => void,
  ) {}

  tick(): void {
    for (const link of [...this.links.values()]) if (++link.silentTicks > SILENT_TICKS_LIMIT) this.drop(link.peerId);
    const { membership, settings } = this.replica;
    for (const { id } of membership.peers) {
      if (id !== settings.id && !this.links.has(id)) this.dial(id);
    }
    this.announce();
  }

  accept(link: Link): LinkHandler | null {
    const { membership, settings } = this.replica;
    if (link.peerId < settings.id && membership.peers.some(({ id }) => id === link.peerId)) {
      // It is up, so there is no need to wait for the next tick.
      if (!this.links.has(link.peerId)) this.dial(link.peerId);
      return null;
    }
    this.links.get(link.peerId)?.close();
    this.links.set(link.peerId, link);
    writeStatus(link.send(Message.Status), this.ownStatus());
    return this.handlerFor(link.peerId);
  }

  announce(): void {
    if (this.links.size === 0) return;
    const status = this.ownStatus();
    for (const link of this.links.values()) writeStatus(link.send(Message.Status), status);
  }

  close(): void {
    for (const link of this.links.values()) link.close();
    this.links.clear();
  }

  private dial(id: number): void {
    const link = this.replica.environment.dial(id, Channel.Election, this.handlerFor(id));
    this.links.set(id, link);
    writeStatus(link.send(Message.Status), this.ownStatus());
  }

  private handlerFor(id: number): LinkHandler {
    return {
      onMessage: (_, from) => {
        this.statuses.set(id, readStatus(id, from));
        this.onChange();
      },
      onClose: () => this.drop(id),
    };
  }

  private drop(id: number): void {
    this.links.get(id)?.close();
    this.links.delete(id);
    if (this.statuses.delete(id)) this.onChange();
  }
}
