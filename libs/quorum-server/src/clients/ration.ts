import type { Clock } from '@quorate/host';
import { Op, type Reader } from '@quorate/protocol';
import type { ReadClient, Reads } from '@quorate/tree';

const RATION_MS = 10;

interface Waiter extends ReadClient {
  wake(): void;
}

/** Whether a read can take long and yet have a short reply, so that the bound on unsent replies would not slow it. */
export function isRationed(op: Op): boolean {
  return op >= Op.MultiRead && (op === Op.MultiRead || op === Op.GetEphemerals || op === Op.GetAllChildrenNumber);
}

/**
 * The time that all connections together may spend on such reads before the event loop turns. Without it, one pipeline
 * of them would hold up the heartbeats, and so depose the leader.
 */
export class Ration {
  private spentMs = 0;
  private readonly waiting = new Set<Waiter>();

  constructor(private readonly clock: Clock) {}

  /** One that is refused is woken when there is time again. */
  admits(waiter: Waiter): boolean {
    if (this.spentMs >= RATION_MS) this.waiting.add(waiter);
    return this.spentMs < RATION_MS;
  }

  answer(xid: number, op: Op, body: Reader, spender: Waiter, reads: Reads): void {
    const startMs = this.clock.monotonicMs();
    reads.answer(xid, op, body, spender);
    this.spentMs += this.clock.monotonicMs() - startMs;
    if (this.spentMs >= RATION_MS) this.clock.endOfTurn(() => this.renew(spender));
  }

  private renew(lastSpender: Waiter): void {
    const { waiting } = this;
    this.spentMs = 0;
    if (waiting.delete(lastSpender)) waiting.add(lastSpender);
    for (const waiter of waiting) waiter.wake();
    waiting.clear();
  }
}
