import type { CheckSettings } from '@quorate/contract';
import { setTimeout as pause } from 'node:timers/promises';
import type { Log } from '../options';
import { AddressGuard } from './address-guard';
import { probe, type Target } from './probe';

/** Each holds a socket, which the API's own clients need too. */
const MAX_PROBES_AT_ONCE = 500;
/** Leaves the process time for its requests. Beyond this, every interval stretches alike. */
const MAX_PROBES_PER_SECOND = 1000;
const WARN_EVERY_MS = 60_000;

/** Sends probes, a bounded number at a time and per second. */
export class Prober {
  private readonly guard = new AddressGuard();
  /** In order of arrival, and at most one for each instance. */
  private readonly waiting = new Set<() => void>();
  private running = 0;
  private nextTurnAt = 0;
  private warnedAt = -Infinity;

  constructor(private readonly log: Log) {}

  /** Gives null for a pass, how it failed, or undefined if no probe was made. */
  async probe(check: CheckSettings, target: Target, isWanted: () => boolean): Promise<string | null | undefined> {
    const now = performance.now();
    const turnAt = Math.max(now, this.nextTurnAt);
    this.nextTurnAt = turnAt + 1000 / MAX_PROBES_PER_SECOND;
    if (turnAt > now) await pause(turnAt - now, undefined, { ref: false });
    if (this.running < MAX_PROBES_AT_ONCE) this.running++;
    else await new Promise<void>((resolve) => this.waiting.add(resolve));
    try {
      return isWanted() ? await probe(this.guard, check, target) : undefined;
    } catch (error) {
      if (performance.now() - this.warnedAt < WARN_EVERY_MS) return undefined;
      this.warnedAt = performance.now();
      this.log('warn', `Cannot send checks, so their verdicts stay as they are: ${(error as Error).message}`);
      return undefined;
    } finally {
      const [next] = this.waiting;
      if (this.waiting.delete(next)) next();
      else this.running--;
    }
  }
}
