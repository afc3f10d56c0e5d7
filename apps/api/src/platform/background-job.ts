import type { Log } from '../options';

const RETRY_MS = 1000;

/** Work that is asked for often and runs one pass at a time. A pass that fails is tried again until one succeeds. */
export class BackgroundJob {
  private timer: NodeJS.Timeout | undefined;
  private running: Promise<unknown> = Promise.resolve();
  private next: Promise<void> | undefined;
  private failing = false;
  private stopped = false;

  constructor(
    private readonly purpose: string,
    private readonly log: Log,
    private readonly pass: () => Promise<void>,
  ) {}

  /** Runs a pass after `delayMs`, unless one is due already. */
  schedule(delayMs: number): void {
    if (!this.stopped) this.timer ??= setTimeout(() => void this.run().catch(() => undefined), delayMs);
  }

  /** Settles with a pass that starts after this call. Callers that wait at the same time share it. */
  run(): Promise<void> {
    if (!this.next) {
      this.next = this.running.then(() => this.attempt());
      this.running = this.next.catch(() => undefined);
    }
    return this.next;
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.timer);
    await this.running;
  }

  private async attempt(): Promise<void> {
    this.next = undefined;
    clearTimeout(this.timer);
    this.timer = undefined;
    try {
      await this.pass();
      if (this.failing) this.log('info', `Able to ${this.purpose} again.`);
      this.failing = false;
    } catch (error) {
      const { message, code } = error as NodeJS.ErrnoException;
      if (!this.failing && !this.stopped)
        this.log('warn', `Cannot ${this.purpose}, and will retry: ${message || code}`);
      this.failing = true;
      this.schedule(RETRY_MS);
      throw error;
    }
  }
}
