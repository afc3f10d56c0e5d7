import { Message, readStatus, type Status, writeStatus } from './messages';
import { Channel, type Environment, type Link, type LinkHandler, SILENT_TICKS_LIMIT } from './ports';

/** Keeps a link to every other member, on which both say how they stand. The higher id dials. */
export class Gossip {
  private readonly links = new Map<number, Link>();
  /** From the peers that can be heard now. */
  readonly statuses = new Map<number, Status>();

  constructor(
    private readonly lowerIds: readonly number[],
    private readonly environment: Environment,
    private readonly ownStatus: () => Status,
    private readonly onChange: () => void,
  ) {}

  tick(): void {
    for (const link of [...this.links.values()]) if (++link.silentTicks > SILENT_TICKS_LIMIT) this.drop(link.peerId);
    for (const id of this.lowerIds) {
      if (!this.links.has(id)) this.links.set(id, this.environment.dial(id, Channel.Election, this.handlerFor(id)));
    }
    this.announce();
  }

  accept(link: Link): LinkHandler {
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
