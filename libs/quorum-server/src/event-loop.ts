import type { Clock, Timer } from '@quorate/host';
import { TICK_MS } from '@quorate/zab';

/** Something with output that waits for the end of the turn. */
export interface Flushable {
  flush(): void;
}

/**
 * Gathers the work of one turn, so that it makes one batch and one write per socket. Every callback from the host
 * goes through `guard`: an exception there means a broken invariant, and nothing may run after it.
 */
export class EventLoop {
  private pending: Flushable[] = [];
  private scheduled = false;
  private timer: Timer | null = null;
  private stopped = false;
  private readonly endTurn = (): void => this.guard(() => this.flush());

  constructor(
    private readonly clock: Clock,
    private readonly onFailure: (error: Error) => void,
  ) {}

  /** The caller sees to it that it is not deferred twice. */
  defer(item: Flushable): void {
    this.pending.push(item);
    if (!this.scheduled) this.clock.endOfTurn(this.endTurn);
    this.scheduled = true;
  }

  guard(work: () => void): void {
    if (this.stopped) return;
    try {
      work();
    } catch (error) {
      this.onFailure(error as Error);
    }
  }

  startTicking(tick: () => void): void {
    this.timer = this.clock.after(TICK_MS, () => this.startTicking(tick));
    this.guard(tick);
  }

  stop(): void {
    this.stopped = true;
    this.timer?.cancel();
  }

  /** Flushing can defer more, as when a commit makes replies. That goes out in the same turn. */
  private flush(): void {
    for (let index = 0; index < this.pending.length && !this.stopped; index++) this.pending[index].flush();
    this.pending = [];
    this.scheduled = false;
  }
}
