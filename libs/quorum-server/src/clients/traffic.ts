import type { Op } from '@quorate/protocol';

/** Bucket N holds the latencies below 2^N of these, so the last bound is 16 s. */
export const LATENCY_UNIT_MS = 1 / 16;
export const LATENCY_BUCKETS = 19;

/** Packets and latencies since the last reset, as `srvr` and `cons` show them. */
export class Counters {
  received = 0;
  sent = 0;
  samples = 0;
  totalMs = 0;
  minMs = 0;
  maxMs = 0;
  lastMs = 0;

  get averageMs(): number {
    return this.samples === 0 ? 0 : this.totalMs / this.samples;
  }

  addLatency(latencyMs: number): void {
    if (this.samples++ === 0 || latencyMs < this.minMs) this.minMs = latencyMs;
    if (latencyMs > this.maxMs) this.maxMs = latencyMs;
    this.totalMs += latencyMs;
    this.lastMs = latencyMs;
  }

  reset(): void {
    this.received = this.sent = this.samples = this.totalMs = this.minMs = this.maxMs = this.lastMs = 0;
  }
}

/** The traffic of all a member's connections. */
export class Traffic extends Counters {
  authFailures = 0;
  /** The extra bucket is for whatever is slower than the last bound. */
  readonly histogram = new Float64Array(LATENCY_BUCKETS + 1);

  override addLatency(latencyMs: number): void {
    super.addLatency(latencyMs);
    this.histogram[Math.min(32 - Math.clz32(latencyMs / LATENCY_UNIT_MS), LATENCY_BUCKETS)]++;
  }

  override reset(): void {
    super.reset();
    this.histogram.fill(0);
  }
}

/**
 * One connection's traffic. It hears of socket reads and writes, never of single requests: replies are worked out
 * from the length of the queue, and latency is sampled, one request at a time.
 */
export class ConnectionTraffic extends Counters {
  /** Of the latest request. */
  lastOp: Op | null = null;
  lastXid = -1;
  /** The member's zxid and monotonic time when the latest sample was answered. */
  lastZxid = -1;
  lastReplyMs = 0;

  private unanswered = 0;
  /** The replies still to send before the sampled request is answered, and when it came. */
  private repliesToSample = 0;
  private sampleStartMs = 0;

  constructor(private readonly total: Traffic) {
    super();
  }

  onRequests(count: number, lastXid: number, lastOp: Op | null, nowMs: number): void {
    this.received += count;
    this.total.received += count;
    this.unanswered += count;
    this.lastOp = lastOp;
    if (lastXid >= 0) this.lastXid = lastXid;
    if (this.repliesToSample > 0) return;
    this.repliesToSample = this.unanswered;
    this.sampleStartMs = nowMs;
  }

  /** Returns true if the sampled request is among those answered, and the caller then calls {@link endSample}. */
  onSent(stillQueued: number, events: number): boolean {
    const replies = this.unanswered - stillQueued;
    this.unanswered = stillQueued;
    this.sent += replies + events;
    this.total.sent += replies + events;
    return this.repliesToSample > 0 && (this.repliesToSample -= replies) <= 0;
  }

  endSample(zxid: number, nowMs: number): void {
    this.lastZxid = zxid;
    this.lastReplyMs = nowMs;
    this.addLatency(nowMs - this.sampleStartMs);
    this.total.addLatency(nowMs - this.sampleStartMs);
  }

  override reset(): void {
    super.reset();
    this.lastOp = null;
    this.lastXid = this.lastZxid = -1;
    this.lastReplyMs = 0;
  }
}
