import type { CheckSettings } from '@quorate/contract';
import type { FailedCheck } from '@quorate/sdk';
import { shorten } from '../http/api-problem';
import type { Target } from './probe';
import type { Prober } from './prober';

/** The first probes of a service are spread over this long, or over its interval if that is shorter. */
const MAX_FIRST_DELAY_MS = 5000;

/** Checks one instance again and again. Its verdict turns only after enough contrary results in a row. */
export class Monitor {
  /** Undefined while the instance counts as healthy, as a new one does. */
  failure: FailedCheck | undefined;
  private contraryResults = 0;
  /** Undefined once it has stopped. */
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly prober: Pick<Prober, 'probe'>,
    private readonly check: CheckSettings,
    private readonly target: Target,
    earlier: FailedCheck | undefined,
    private readonly onVerdict: () => void,
  ) {
    this.failure = earlier?.address === target.address && earlier.port === target.port ? earlier : undefined;
    this.probeAfter(Math.random() * Math.min(check.intervalMs, MAX_FIRST_DELAY_MS));
  }

  isFor(check: CheckSettings, { address, port, secure }: Target): boolean {
    const { target } = this;
    return check === this.check && address === target.address && port === target.port && secure === target.secure;
  }

  stop(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private probeAfter(delayMs: number): void {
    this.timer = setTimeout(() => void this.probe(), delayMs);
  }

  private async probe(): Promise<void> {
    const startedAt = performance.now();
    const result = await this.prober.probe(this.check, this.target, () => this.timer !== undefined);
    if (this.timer === undefined) return;
    if (result !== undefined) this.count(result);
    this.probeAfter(Math.max(0, startedAt + this.check.intervalMs - performance.now()));
  }

  private count(result: string | null): void {
    const { check, failure } = this;
    const agrees = (result === null) === (failure === undefined);
    this.contraryResults = agrees ? 0 : this.contraryResults + 1;
    if (!agrees && this.contraryResults < (failure ? check.passesToHealthy : check.failuresToUnhealthy)) return;
    this.contraryResults = 0;

    const { address, port } = this.target;
    const reason = result === null ? undefined : shorten(`Its ${check.kind.toUpperCase()} check fails: ${result}`);
    if (reason === failure?.reason) return;
    this.failure = reason === undefined ? undefined : { address, port, reason, at: failure?.at ?? Date.now() };
    this.onVerdict();
  }
}
