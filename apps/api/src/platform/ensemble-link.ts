import { hasCode, isConnectionError, type Client } from '@quorate/client';
import { ApiProblem } from '../http/api-problem';

/** How long requests wait out a lost connection. An election takes far less; beyond this it is an outage. */
const GRACE_MS = 5000;

/** Work that costs the connection each time, such as a frame above a lowered jute.maxbuffer, must come to an end. */
const MAX_TRIES = 6;

export const ENSEMBLE_DOWN = 'The API cannot reach a quorum of the ensemble. Check its members, then try again.';

/** The API's session with the ensemble, and how long to wait when it is down. */
export class EnsembleLink {
  /** Rejects once the connection has been down for the grace period. Each outage that long uses one up. */
  private outage = new Outage();

  constructor(readonly client: Client) {
    let timer: NodeJS.Timeout | undefined;
    client.onStateChange((state) => {
      if (state === 'connected') {
        clearTimeout(timer);
        timer = undefined;
        if (this.outage.declared) this.outage = new Outage();
      } else if (state === 'closed') {
        clearTimeout(timer);
        this.outage.declare();
      } else {
        timer ??= setTimeout(() => this.outage.declare(), GRACE_MS);
      }
    });
  }

  get isConnected(): boolean {
    return this.client.state === 'connected';
  }

  /**
   * Runs work that is safe to repeat, again after each lost connection or session. In an outage it fails with 503,
   * and at once: the caller is never left waiting, and never gets an answer from a cache that may be stale.
   */
  async run<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    const { outage } = this;
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      while (!this.isConnected) await outage.race(() => this.client.connected(GRACE_MS).catch(() => undefined));
      try {
        return await outage.race(async () => work());
      } catch (error) {
        if (!isConnectionError(error) && !hasCode(error, 'Closed')) throw error;
      }
    }
    throw new ApiProblem(
      'unavailable',
      `The ensemble closed the connection ${MAX_TRIES} times during this request. Its log says why.`,
    );
  }
}

/** Unlike Promise.race with one long-lived promise, this keeps nothing of the races that are over. */
class Outage {
  declared = false;
  private readonly waiting = new Set<() => void>();

  declare(): void {
    this.declared = true;
    for (const fail of this.waiting) fail();
  }

  race<Result>(start: () => Promise<Result>): Promise<Result> {
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(new ApiProblem('unavailable', ENSEMBLE_DOWN));
      if (this.declared) return fail();
      this.waiting.add(fail);
      void start()
        .then(resolve, reject)
        .finally(() => this.waiting.delete(fail));
    });
  }
}
