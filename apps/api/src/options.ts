import type { Grant } from '@quorate/contract';
import { join } from 'node:path';

export type Log = (level: 'info' | 'warn' | 'error', message: string) => void;

export interface OidcOptions {
  /** An https:// URL, or an http:// one on loopback. */
  issuer: string;
  clientId: string;
  clientSecret?: string;
  /** On the login button. */
  label?: string;
  /** Apart by spaces. By default `openid profile email`. */
  scopes?: string;
  /** By default `preferred_username`, then `email`, then `sub`. */
  usernameClaim?: string;
  /** By default `groups`. */
  groupsClaim?: string;
  /** What the members of each group are given when they log in. */
  groupGrants?: Record<string, Grant[]>;
}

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
  /** As PEM text. */
  https?: { cert: string; key: string };
  /** Where browsers reach the console. OIDC needs it, and so does a proxy that changes the Host header. */
  publicUrl?: string;
  /** The ranges of the proxies whose X-Forwarded-For is believed. */
  trustedProxies?: string[];
  oidc?: OidcOptions;
  /** As {@link parseTrustedNetworks} gives them. */
  trustedNetworks: string[];
  adminToken?: string;
  /** How long to wait for the ensemble at start. */
  connectTimeoutMs: number;
  /** Holds the folders `console` and `swagger-ui`. */
  assetsDir: string;
  version: string;
  log: Log;
}

/** Nest's token for the {@link ApiOptions}. */
export const OPTIONS = Symbol('ApiOptions');

export function keyFileOf({ keyFile, dataDir }: Pick<ApiOptions, 'keyFile' | 'dataDir'>): string {
  return keyFile ?? join(dataDir, 'platform.key');
}
