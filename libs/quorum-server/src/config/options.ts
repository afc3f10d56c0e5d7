import { DEFAULT_MAX_FRAME_BYTES, MAX_ZXID_COUNTER } from '@quorate/protocol';
import { StartupError } from '../startup-error';

export interface MemberAddress {
  readonly id: number;
  /** Resolved anew at every attempt to connect. */
  readonly host: string;
  readonly quorumPort: number;
  readonly electionPort: number;
  readonly observer?: boolean;
}

export type LogLevel = 'info' | 'warn' | 'error';

export interface ServerOptions {
  readonly dataDir: string;
  /** 2181 by default; 0 takes any free port. */
  readonly clientPort?: number;
  /** 127.0.0.1 by default; the empty string means every address. */
  readonly clientPortAddress?: string;
  /** Only the unit of the two session timeouts, which default to 2 and 20 ticks. 2000 by default. */
  readonly tickTimeMs?: number;
  readonly minSessionTimeoutMs?: number;
  readonly maxSessionTimeoutMs?: number;
  /** Connections per client address: 60 by default, and 0 for no limit. */
  readonly maxClientCnxns?: number;
  /** The longest request: ZooKeeper's `jute.maxbuffer`. */
  readonly maxFrameBytes?: number;
  /** Allowed besides `srvr`; `*` allows all. */
  readonly fourLetterWords?: readonly string[];
  /** The `user:hash` of a digest identity that passes every ACL. */
  readonly superDigest?: string;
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

  /** The whole ensemble, this member included. Without it the server stands alone. */
  readonly members?: readonly MemberAddress[];
  readonly myId?: number;
  /** Shared by all members, and required unless they are all on loopback. */
  readonly peerSecret?: string;
  /** Opens the peer ports on every address, not only the member's own. */
  readonly quorumListenOnAllIPs?: boolean;

  /** By default warnings and errors go to standard error. */
  readonly log?: (level: LogLevel, message: string) => void;
  /** Hears of each committed transaction, also in recovery. The bytes are valid only during the call. */
  readonly onApplied?: (zxid: number, digest: number, transaction: Buffer) => void;
}

export type Settings = Required<Omit<ServerOptions, 'onApplied'>> & Pick<ServerOptions, 'onApplied'>;

const MAKE_SECRET = `node -p "crypto.randomBytes(32).toString('hex')"`;

export function resolveSettings(options: ServerOptions): Settings {
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const tickTimeMs = options.tickTimeMs ?? 2000;
  const members = options.members ?? [];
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
    superDigest: '',
    extendedTypesEnabled: false,
    containerCheckIntervalMs: 60_000,
    snapshotAfterBytes: 64 << 20,
    retainedHistoryBytes: members.length > 1 ? 32 << 20 : 0,
    maxZxidCounter: MAX_ZXID_COUNTER,
    members,
    myId: members.length === 1 ? members[0].id : 1,
    peerSecret: '',
    quorumListenOnAllIPs: false,
    log: (level, message) => level === 'info' || console.error(`quorate: ${message}`),
    ...given,
  };
  const problem = problemOf(settings) ?? (members.length > 1 ? ensembleProblemOf(settings, options) : undefined);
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
  if (clientPort > 65535) return `The client port ${clientPort} does not exist. Choose one up to 65535.`;
  if (min === 0 || max >= 2 ** 31) return `Session timeouts of ${min} to ${max} ms are out of range. Check tickTime.`;
  if (min > max) return `The minimum session timeout (${min} ms) is above the maximum (${max} ms). Change one of them.`;
  return undefined;
}

function ensembleProblemOf(
  { members, peerSecret, quorumListenOnAllIPs }: Settings,
  { myId }: ServerOptions,
): string | undefined {
  const ids = members.map(({ id }) => id);
  if (myId === undefined || !ids.includes(myId)) {
    return `This member's id (${myId ?? 'none'}) is not among the members (${ids.join(', ')}). Correct myid or the member list.`;
  }
  const ports = members.flatMap(({ host, quorumPort, electionPort }) => [
    `${host}:${quorumPort}`,
    `${host}:${electionPort}`,
  ]);
  const repeated = [...ids.map((id) => `the id ${id}`), ...ports].find((item, at, all) => all.indexOf(item) !== at);
  if (repeated !== undefined) return `The member list has ${repeated} twice. Give each member its own id and ports.`;
  if (members.every(({ observer }) => observer === true))
    return 'Every member is an observer. Make at least one a voter.';
  const exposed = quorumListenOnAllIPs || members.some(({ host }) => !/^(localhost|::1|127(\.\d+){3})$/i.test(host));
  if (exposed && peerSecret === '') {
    return `Members that are not on loopback need a shared secret. Set QUORATE_PEER_SECRET on all of them to the output of: ${MAKE_SECRET}`;
  }
  return undefined;
}
