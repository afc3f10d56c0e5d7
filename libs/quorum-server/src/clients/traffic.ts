/** What `srvr` counts. Latency is sampled, one request per connection at a time, to keep the clock off the hot path. */
export class Traffic {
  received = 0;
  sent = 0;
  private samples = 0;
  private totalMs = 0;
  private minMs = Infinity;
  private maxMs = 0;

  addLatency(latencyMs: number): void {
    this.samples++;
    this.totalMs += latencyMs;
    if (latencyMs < this.minMs) this.minMs = latencyMs;
    if (latencyMs > this.maxMs) this.maxMs = latencyMs;
  }

  /** As `min/avg/max`, in milliseconds. */
  get latency(): string {
    if (this.samples === 0) return '0/0.0/0';
    return `${Math.floor(this.minMs)}/${(this.totalMs / this.samples).toFixed(4)}/${Math.ceil(this.maxMs)}`;
  }
}
