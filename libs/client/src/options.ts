import { type Host, nodeClock, nodeNetwork, nodeRandom, type TlsOptions } from '@quorate/host';
import { DEFAULT_MAX_FRAME_BYTES } from '@quorate/protocol';
import { ClientError } from './errors';

/** The client's only way to the network, the time and randomness. */
export type ClientHost = Pick<Host, 'clock' | 'network' | 'random'>;

export const nodeHost: ClientHost = { clock: nodeClock, network: nodeNetwork, random: nodeRandom };

export interface Credential {
  readonly scheme: string;
  /** For `digest`, `user:password`. */
  readonly credential: string | Uint8Array;
}

export type ClientTls = Omit<TlsOptions, 'clientAuth'>;

export interface ClientOptions {
  /** The timeout to ask for; the server clamps it. Default: 10,000. */
  sessionTimeoutMs?: number;
  /** How long `connect` tries. Default: 10,000. */
  connectTimeoutMs?: number;
  /** Presented on every connection, before any request. */
  auth?: readonly Credential[];
  /** Connects over TLS. `{}` trusts the system's authorities and shows no certificate. */
  tls?: ClientTls;
  /** Whether to accept a server without a quorum, which serves reads that may be stale. Default: false. */
  readOnly?: boolean;
  /** Whether a lost session is followed by a new one. If not, the client closes. Default: true. */
  renewSession?: boolean;
  /** The server's `jute.maxbuffer`. A larger request fails without being sent. Default: 1,048,575. */
  maxRequestBytes?: number;
  /** How many requests may await their replies. Later ones wait their turn. Default: 2,048. */
  maxInFlight?: number;
  /** How many requests may wait their turn. Later ones fail with TooManyRequests. Default: 1,000,000. */
  maxQueued?: number;
  host?: ClientHost;
}

export type Settings = Readonly<Required<Omit<ClientOptions, 'tls'>> & Pick<ClientOptions, 'tls'>>;

const MAX_INT = 0x7fff_ffff;

function positive(name: string, value: number): number {
  if (Number.isInteger(value) && value > 0 && value <= MAX_INT) return value;
  throw new ClientError('BadArguments', `${name} must be a whole number from 1 to ${MAX_INT}, not ${String(value)}`);
}

/** Checked once and up front, since OpenSSL's own complaint does not say which option it is about. */
function checkedTls(tls: ClientTls): ClientTls {
  try {
    process.getBuiltinModule('node:tls').createSecureContext(tls);
    return tls;
  } catch (error) {
    const advice = 'Give the contents of the key and certificate files, not their paths, and the passphrase if any';
    throw new ClientError('BadArguments', `The tls option cannot be used: ${(error as Error).message}. ${advice}`);
  }
}

export function settingsOf(options: ClientOptions): Settings {
  return {
    sessionTimeoutMs: positive('sessionTimeoutMs', options.sessionTimeoutMs ?? 10_000),
    connectTimeoutMs: positive('connectTimeoutMs', options.connectTimeoutMs ?? 10_000),
    auth: options.auth ?? [],
    tls: options.tls && checkedTls(options.tls),
    readOnly: options.readOnly ?? false,
    renewSession: options.renewSession ?? true,
    maxRequestBytes: positive('maxRequestBytes', options.maxRequestBytes ?? DEFAULT_MAX_FRAME_BYTES),
    maxInFlight: positive('maxInFlight', options.maxInFlight ?? 2048),
    maxQueued: positive('maxQueued', options.maxQueued ?? 1_000_000),
    host: options.host ?? nodeHost,
  };
}
