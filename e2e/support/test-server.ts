/** One server of either kind, so that a test can run on both. */
export interface TestServer {
  readonly port: number;
  readonly connectString: string;
  /** Takes it down, keeping its data. */
  halt(): Promise<void>;
  /** Brings it back on the same port. */
  resume(): Promise<void>;
  /** Takes it down, and removes its data. */
  stop(): Promise<void>;
}

/** Both kinds run with TTL nodes, every four-letter word, quick reaping and sessions from 200 ms to a minute. */
export const TEST_SETTINGS = {
  tickTimeMs: 100,
  minSessionTimeoutMs: 200,
  maxSessionTimeoutMs: 60_000,
  containerCheckIntervalMs: 200,
};
