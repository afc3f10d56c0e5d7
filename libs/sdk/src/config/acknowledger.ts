import { hostname } from 'node:os';
import { type Client, Presence } from '@quorate/client';
import { ackPath, type AckRecord, encodeAck } from '../layout/acks';
import { ACKS_ROOT } from '../layout/names';
import type { ErrorHandler } from '../listeners';

type Report = Omit<AckRecord, 'host' | 'pid'>;

/** A fleet's acknowledgements come after its reads of the release, spread over this time. */
const QUIET_MS = 200;
const SPREAD_MS = 600;

/** Tells the platform what this process runs on. Nothing waits for that, or depends on it. */
export class Acknowledger {
  private entry: Presence | undefined;
  private readonly host = hostname();
  private written = '';
  private latest!: Report;
  private timer: { cancel(): void } | undefined;

  constructor(
    private readonly client: Client,
    private readonly onError: ErrorHandler,
  ) {
    client.onStateChange((state) => state === 'closed' && this.timer?.cancel());
  }

  /** The first report and a rejection, which may abort a canary, go at once. */
  report(report: Report): void {
    this.latest = report;
    if (this.client.state === 'closed') return;
    if (this.entry === undefined || report.rejected !== null) this.write();
    else this.timer ??= this.client.host.clock.after(QUIET_MS + Math.random() * SPREAD_MS, () => this.write());
  }

  private write(): void {
    this.timer?.cancel();
    this.timer = undefined;
    const path = ackPath(this.latest);
    const data = encodeAck({ ...this.latest, host: this.host, pid: process.pid });
    if (data === this.written) return;
    this.written = data;
    // An entry that cannot be written says so itself, and writes its newest data once it can.
    if (this.entry?.path === path) return void this.entry.setData(data).catch(() => undefined);
    this.entry?.remove().catch(() => undefined);
    const onError = (cause: Error): void =>
      this.onError(new Error(`The config of ${this.latest.app} is not acknowledged: ${cause.message}`, { cause }));
    this.entry = new Presence(this.client, path, data, { within: ACKS_ROOT, onError });
    this.entry.startInBackground();
  }
}
