export type Log = (level: 'info' | 'warn' | 'error', message: string) => void;

export interface ApiOptions {
  /** The ensemble, as `host:port,…`. */
  connect: string;
  /** The ensemble exists for this platform alone, so the platform also guards what lies outside its own roots. */
  ownsEnsemble: boolean;
  /** Holds the first admin password and, by default, the platform key and the SQLite database. */
  dataDir: string;
  keyFile?: string;
  /** A `postgres://` URL. */
  database?: string;
  /** Ties the audit outbox to this database, even if it belongs to another. */
  adoptDatabase?: boolean;
  /** How long the timeline keeps an event. */
  timelineDays?: number;
  httpHost: string;
  httpPort: number;
  /** As {@link parseTrustedNetworks} gives them. */
  trustedNetworks: string[];
  adminToken?: string;
  resetAdminPassword?: boolean;
  /** How long to wait for the ensemble at start. */
  connectTimeoutMs: number;
  /** Holds the folders `console` and `swagger-ui`. */
  assetsDir: string;
  version: string;
  log: Log;
}

/** Nest's token for the {@link ApiOptions}. */
export const OPTIONS = Symbol('ApiOptions');
