import type { Log } from '../options';
import { BackgroundJob } from './background-job';

/** Keeps the API's other requests from queueing behind thousands of these. */
const BATCH_KEYS = 250;

/** Keys that await some work, which is done at once, in batches. A batch that fails is tried again. */
export class Backlog {
  private readonly pending = new Set<string>();
  private readonly job: BackgroundJob;

  constructor(purpose: string, log: Log, work: (keys: string[]) => Promise<unknown>) {
    this.job = new BackgroundJob(purpose, log, async () => {
      const keys: string[] = [];
      for (const key of this.pending) if (keys.push(key) === BATCH_KEYS) break;
      for (const key of keys) this.pending.delete(key);
      try {
        await work(keys);
      } catch (error) {
        for (const key of keys) this.pending.add(key);
        throw error;
      }
      if (this.pending.size > 0) this.job.schedule(0);
    });
  }

  add(key: string): void {
    this.pending.add(key);
    this.job.schedule(0);
  }

  stop(): Promise<void> {
    return this.job.stop();
  }
}
