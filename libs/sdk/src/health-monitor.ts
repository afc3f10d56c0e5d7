import type { ClientHost } from '@quorate/client';
import { asError } from './listeners';

/** It fails by throwing, by rejecting, by giving false, or by taking longer than the interval. */
export type HealthCheck = () => unknown;

/** One failure alone changes nothing, so that a hiccup does not move traffic. */
const FAILURES_IN_A_ROW = 2;

/** Runs an instance's own check again and again, and reports each change of the outcome. */
export class HealthMonitor {
  private timer: { cancel(): void } | undefined;
  private stopped = false;
  private failures = 0;
  private reported: string | null = null;

  constructor(
    private readonly check: HealthCheck,
    private readonly intervalMs: number,
    private readonly clock: ClientHost['clock'],
    /** Gets the reason, or null for healthy. */
    private readonly report: (problem: string | null) => void,
  ) {}

  /** Gives the first outcome, which counts at once and is not reported. */
  async start(): Promise<string | null> {
    this.reported = await this.probe();
    this.probeLater();
    return this.reported;
  }

  stop(): void {
    this.stopped = true;
    this.timer?.cancel();
  }

  private probeLater(): void {
    if (this.stopped) return;
    this.timer = this.clock.after(this.intervalMs, () => void this.probe().then((problem) => this.weigh(problem)));
  }

  private weigh(problem: string | null): void {
    if (this.stopped) return;
    this.failures = problem === null ? 0 : this.failures + 1;
    // A reason that varies, as with a figure in it, would cost every subscriber a read at each interval.
    const flips = problem === null ? this.reported !== null : this.reported === null;
    if (flips && (problem === null || this.failures >= FAILURES_IN_A_ROW)) this.report((this.reported = problem));
    this.probeLater();
  }

  private probe(): Promise<string | null> {
    return new Promise((resolve) => {
      const timer = this.clock.after(this.intervalMs, () => resolve(`Its check took over ${this.intervalMs} ms`));
      this.timer = { cancel: () => (timer.cancel(), resolve(null)) };
      void new Promise((settle) => settle(this.check()))
        .then(
          (result) => (result === false ? '' : null),
          (error) => asError(error).message,
        )
        .then((problem) => {
          timer.cancel();
          resolve(problem);
        });
    });
  }
}
