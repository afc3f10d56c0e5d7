import type { TlsOptions } from '@quorate/host';
import { DEFAULT_MAX_FRAME_BYTES, type Identity, MAX_ZXID_COUNTER } from '@quorate/protocol';
import { defaultMaxConnections } from '../clients/limits';
import { StartupError } from '../startup-error';
import { isLoopback, type MemberAddress, memberListProblem, NEEDS_SECRET } from './members';

export type LogLevel = 'info' | 'warn' | 'error';

export interface ServerOptions {
  readonly dataDir: string;
  /** Where ZooKeeper kept its logs. Nothing is written there. */
  readonly dataLogDir?: string;
  /** 2181 by default; 0 takes any free port, and null leaves only the secure one. */
  readonly clientPort?: number | null;
  /** 127.0.0.1 by default; the empty string means every address. */
  readonly clientPortAddress?: string;
  /** Only the unit of the two session timeouts, which default to 2 and 20 ticks. 2000 by default. */
  readonly tickTimeMs?: number;
  readonly minSessionTimeoutMs?: number;
  readonly maxSessionTimeoutMs?: number;
  /** Connections per client address: 60 by default, and 0 for no limit. */
  readonly maxClientCnxns?: number;
  /** Connections in all, and 0 for no limit. By default 100,000, or what the limit on open files leaves room for. */
  readonly maxCnxns?: number;
  /** Sessions in the ensemble, while this member leads: 200,000 by default. */
  readonly maxSessions?: number;
  /** Watches on this member: 2,000,000 by default. A connection may hold as many as are still free. */
  readonly maxWatches?: number;
  /** The requests, replies and events that all connections together may hold: 1 GiB by default. */
  readonly maxBufferedBytes?: number;
  /** The longest request: ZooKeeper's `jute.maxbuffer`. */
  readonly maxFrameBytes?: number;
  /** Allowed besides `srvr`; `*` allows all. */
  readonly fourLetterWords?: readonly string[];
  /** Whether hard quotas refuse writes. */
  readonly enforceQuota?: boolean;
  /** Whether a member without a quorum serves reads, to clients that accept that. */
  readonly readOnlyModeEnabled?: boolean;
  /** Where Prometheus metrics are served. There are none without a port. */
  readonly metricsPort?: number;
  readonly metricsHost?: string;
  /** Whether TTL nodes may be created. */
  readonly extendedTypesEnabled?: boolean;
  /** How often empty containers and expired TTL nodes are deleted. */
  readonly containerCheckIntervalMs?: number;
  /** A snapshot is due when the log has grown by this much, and by half the size of the tree. */
  readonly snapshotAfterBytes?: number;
  /** How far a member may fall behind and still catch up without a snapshot. */
  readonly retainedHistoryBytes?: number;
  /** The number of writes after which a leader makes way for a new epoch. */
  readonly maxZxidCounter?: number;

  /** They pass every ACL. */
  readonly superIdentities?: readonly Identity[];
  /** The passwords for SASL DIGEST-MD5, by user. */
  readonly saslUsers?: Readonly<Record<string, string>>;
  /** If there are any, a client must first gain an identity of one of these schemes. */
  readonly requiredAuthSchemes?: readonly string[];
  /** Whether a client from outside loopback and the networks that the path policy trusts must first show a known credential. */
  readonly lockOut?: boolean;
  /** Credentials that are known even before the policy names any. */
  readonly knownIdentities?: readonly Identity[];
  /** A port for clients over TLS, which needs `clientTls`. Its address is 127.0.0.1 by default. */
  readonly secureClientPort?: number;
  readonly secureClientPortAddress?: string;
  readonly clientTls?: TlsOptions;
  /** Encrypts the links between members. They still prove the secret. */
  readonly peerTls?: TlsOptions;

  /** The whole ensemble, this member included. Without it the server stands alone. */
  readonly members?: readonly MemberAddress[];
  readonly myId?: number;
  /** Whether a single member stands alone, as by default, or is an ensemble that can grow. */
  readonly standaloneEnabled?: boolean;
  /** Whether clients may change the members. The list in /zookeeper/config then outranks `members`. */
  readonly reconfigEnabled?: boolean;
  /** Shared by all members, and required unless they are all on loopback. */
  readonly peerSecret?: string;
  /** Opens the peer ports on every address, not only the member's own. */
  readonly quorumListenOnAllIPs?: boolean;

  /** By default warnings and errors go to standard error. */
  readonly log?: (level: LogLevel, message: string) => void;
  /** Hears of each committed transaction, also in recovery. The bytes are valid only during the call. */
  readonly onApplied?: (zxid: number, digest: number, transaction: Buffer) => void;
}

type WithoutDefault =
  'dataLogDir' | 'metricsPort' | 'saslUsers' | 'secureClientPort' | 'clientTls' | 'peerTls' | 'onApplied';

export interface Settings extends Required<Omit<ServerOptions, WithoutDefault>>, Pick<ServerOptions, WithoutDefault> {
  readonly standalone: boolean;
  readonly extraAclSchemes: readonly string[];
}

export function resolveSettings(options: ServerOptions): Settings {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const tickTimeMs = options.tickTimeMs ?? 2000;
  const members = options.members ?? [];
  const standalone = members.length === 0 || (members.length === 1 && options.standaloneEnabled !== false);
  const settings: Settings = {
    dataDir: options.dataDir,
    clientPort: 2181,
    clientPortAddress: '127.0.0.1',
    tickTimeMs,
    minSessionTimeoutMs: 2 * tickTimeMs,
    maxSessionTimeoutMs: 20 * tickTimeMs,
    maxClientCnxns: 60,
    maxFrameBytes: DEFAULT_MAX_FRAME_BYTES,
    fourLetterWords: [],
    maxCnxns: options.maxCnxns ?? defaultMaxConnections(),
    maxSessions: 200_000,
    maxWatches: 2_000_000,
    maxBufferedBytes: 1 << 30,
    enforceQuota: false,
    readOnlyModeEnabled: false,
    metricsHost: '127.0.0.1',
    superIdentities: [],
    requiredAuthSchemes: [],
    lockOut: false,
    knownIdentities: [],
    secureClientPortAddress: '127.0.0.1',
    standaloneEnabled: true,
    reconfigEnabled: false,
    extendedTypesEnabled: false,
    containerCheckIntervalMs: 60_000,
    snapshotAfterBytes: 64 << 20,
    retainedHistoryBytes: standalone ? 0 : 32 << 20,
    maxZxidCounter: MAX_ZXID_COUNTER,
    members,
    myId: members.length > 1 ? 0 : (members.at(0)?.id ?? 1),
    peerSecret: '',
    quorumListenOnAllIPs: false,
    log: (level, message) => level === 'info' || console.error(`quorate: ${message}`),
    ...given,
    standalone,
    extraAclSchemes: [...(options.saslUsers ? ['sasl'] : []), ...(options.clientTls ? ['x509'] : [])],
  };
  const problem =
    problemOf(settings) ?? authProblemOf(settings) ?? (standalone ? undefined : ensembleProblemOf(settings));
  if (problem !== undefined) throw new StartupError(problem);
  return settings;
}

function problemOf(settings: Settings): string | undefined {
  const { dataDir, clientPort, minSessionTimeoutMs: min, maxSessionTimeoutMs: max } = settings;
  if (!dataDir) return 'No data directory is given. Set dataDir.';
  for (const [name, value] of Object.entries(settings)) {
    if (typeof value === 'number' && !(Number.isSafeInteger(value) && value >= 0)) {
      return `${name} is ${value}. Give a whole number that is not negative.`;
    }
  }
  if ((clientPort ?? 0) > 65535) return `The client port ${clientPort} does not exist. Choose one up to 65535.`;
  if (min === 0 || max >= 2 ** 31) return `Session timeouts of ${min} to ${max} ms are out of range. Check tickTime.`;
  if (min > max) return `The minimum session timeout (${min} ms) is above the maximum (${max} ms). Change one of them.`;
  return undefined;
}

function authProblemOf({
  requiredAuthSchemes,
  saslUsers = {},
  secureClientPort,
  clientTls,
}: Settings): string | undefined {
  if (secureClientPort !== undefined && clientTls === undefined) return 'secureClientPort needs a key. Set clientTls.';
  const available = ['ip', 'digest', Object.keys(saslUsers).length > 0 && 'sasl', clientTls && 'x509'];
  const missing = requiredAuthSchemes.find((scheme) => !available.includes(scheme));
  if (missing === undefined) return undefined;
  return `Clients must authenticate by ${missing}, which is not set up. For sasl name a JAAS file with users in java.security.auth.login.config; for x509 set secureClientPort.`;
}

function ensembleProblemOf({ members, myId, peerSecret, quorumListenOnAllIPs }: Settings): string | undefined {
  const ids = members.map(({ id }) => id);
  if (!ids.includes(myId)) {
    return `This member's id (${myId}) is not among the members (${ids.join(', ')}). Correct myid or the member list.`;
  }
  const exposed = quorumListenOnAllIPs || members.some(({ host }) => !isLoopback(host));
  return memberListProblem(members) ?? (exposed && peerSecret === '' ? NEEDS_SECRET : undefined);
}
