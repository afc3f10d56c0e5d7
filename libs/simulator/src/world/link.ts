/** The way from one machine to another. As with TCP, what cannot get through waits, and is never lost. */
export class Link {
  /** Added to the usual latency. */
  extraLatencyMs = 0;
  bytesPerMs = Infinity;
  /** How many faults block it now. */
  blocks = 0;
  /** What to try again when the way may be clear. */
  waiting: (() => void)[] = [];
}
