import { hex } from '@quorate/protocol';
import { SILENT_TICKS_LIMIT, TICK_MS } from '@quorate/zab';
import { type Described, modeOf } from './described';
import { dumpSessions, listConnections, listWatchesByPath, listWatchesBySession, summarizeWatches } from './dumps';
import { measure, nodeCount, outstandingRequests } from './measurements';
import { environment, fileDescriptors, storedFiles, VERSION } from './system';
import type { Command, Text } from './word-reply';

const NOT_SERVING = 'This ZooKeeper instance is not currently serving requests';
const NEEDS_NO_QUORUM = ['ruok', 'isro', 'envi', 'gtmk', 'stmk'];
const DEFAULT_TRACE_MASK = 306n;
const PEER_STATES: Record<string, string> = {
  leader: 'leading - broadcast',
  follower: 'following - broadcast',
  observer: 'observing - broadcast',
};

const saying = (text: string): Command => ({ answer: () => [text] });

function assignments(values: Record<string, string | number>): string[] {
  return Object.entries(values).map(([key, value]) => `${key}=${value}\n`);
}

/** The four-letter words, in ZooKeeper's formats and behind its whitelist. */
export class Words {
  /** Only kept and shown: this server has no trace log. */
  private traceMask = DEFAULT_TRACE_MASK;
  private readonly answers = new Map<string, Command['answer']>([
    ['ruok', () => ['imok']],
    ['isro', () => [this.server.isServing ? 'rw' : this.server.clients.isReadOnly ? 'ro' : 'null']],
    ['envi', () => ['Environment:\n', ...assignments(environment())]],
    ['srvr', () => this.summary(false)],
    ['stat', () => this.summary(true)],
    ['mntr', () => this.monitor()],
    ['conf', () => this.configuration()],
    ['dirs', () => storedFiles(this.server).then(({ bytes }) => [`datadir_size: ${bytes}\nlogdir_size: ${bytes}\n`])],
    ['cons', () => listConnections(this.server.clients, false)],
    ['wchs', () => summarizeWatches(this.server.clients)],
    ['wchc', () => listWatchesBySession(this.server.clients)],
    ['wchp', () => listWatchesByPath(this.server.clients)],
    ['dump', () => dumpSessions(this.server)],
    ['hash', () => this.digests()],
    ['srst', () => this.resetServer()],
    ['crst', () => this.resetConnections()],
    ['gtmk', () => [`${this.traceMask}`]],
    ['stmk', (argument) => [`${(this.traceMask = argument.readBigInt64BE())}`]],
  ]);

  constructor(private readonly server: Described) {}

  /** Null if these bytes start a frame instead. */
  commandFor(word: string): Command | null {
    // As a frame's length, four letters would be more than a gigabyte.
    if (!/^[a-z]{4}$/.test(word)) return null;
    const { clients, isServing } = this.server;
    const { fourLetterWords, readOnlyModeEnabled } = clients.settings;
    const answer = this.answers.get(word);
    if (answer === undefined) return saying(`${word} is not a command of this server.\n`);
    const allowed = ['srvr', ...(readOnlyModeEnabled ? ['isro'] : []), ...fourLetterWords];
    if (!allowed.includes(word) && !allowed.includes('*')) {
      return saying(`${word} is not executed because it is not in the whitelist.\n`);
    }
    if (!isServing && !clients.isReadOnly && !NEEDS_NO_QUORUM.includes(word)) {
      return saying(word === 'hash' ? NOT_SERVING : `${NOT_SERVING}\n`);
    }
    return { answer, argumentBytes: word === 'stmk' ? 8 : 0 };
  }

  private *summary(withClients: boolean): Text {
    const { clients, member } = this.server;
    const { traffic, tree, connections, settings } = clients;
    yield `Zookeeper version: ${VERSION}\n`;
    if (clients.isReadOnly) yield 'READ-ONLY mode; serving only read-only clients\n';
    if (withClients) {
      yield 'Clients:\n';
      yield* listConnections(clients, true);
    }
    const average = traffic.averageMs.toFixed(4).replace(/0{1,3}$/, '');
    yield `Latency min/avg/max: ${Math.floor(traffic.minMs)}/${average}/${Math.ceil(traffic.maxMs)}\n`;
    yield `Received: ${traffic.received}\nSent: ${traffic.sent}\n`;
    yield `Connections: ${connections.size}\nOutstanding: ${outstandingRequests(clients)}\n`;
    yield `Zxid: ${hex(tree.zxid)}\nMode: ${modeOf(this.server)}\nNode count: ${nodeCount(clients)}\n`;
    const sizes = settings.standalone ? undefined : member.leadership()?.proposalBytes;
    if (sizes !== undefined) yield `Proposal sizes last/min/max: ${sizes.last}/${sizes.min}/${sizes.max}\n`;
  }

  private async monitor(): Promise<Text> {
    const descriptors = await fileDescriptors();
    const mode = modeOf(this.server);
    const texts = {
      version: VERSION,
      server_state: mode,
      ...(mode in PEER_STATES && { peer_state: PEER_STATES[mode] }),
    };
    return [...Object.entries(texts), ...measure(this.server, descriptors)].map(
      ([key, value]) => `zk_${key}\t${value}\n`,
    );
  }

  private async configuration(): Promise<Text> {
    const { clients, port, securePort, members } = this.server;
    const { settings, tree } = clients;
    const { path, bytes } = await storedFiles(this.server);
    const lines = assignments({
      clientPort: port || -1,
      secureClientPort: securePort || -1,
      dataDir: path,
      dataDirSize: bytes,
      dataLogDir: path,
      dataLogSize: bytes,
      tickTime: settings.tickTimeMs,
      maxClientCnxns: settings.maxClientCnxns,
      minSessionTimeout: settings.minSessionTimeoutMs,
      maxSessionTimeout: settings.maxSessionTimeoutMs,
      clientPortListenBacklog: -1,
      serverId: settings.standalone ? 0 : settings.myId,
    });
    if (settings.standalone) return lines;
    const own = [...members, ...settings.members].find(({ id }) => id === settings.myId)!;
    // A member has one limit, on silence, whether it is joining or in step.
    const limit = Math.ceil((SILENT_TICKS_LIMIT * TICK_MS) / settings.tickTimeMs);
    const { electionPort, quorumPort, observer } = own;
    const peerType = observer === true ? 1 : 0;
    lines.push(
      ...assignments({ initLimit: limit, syncLimit: limit, electionAlg: 3, electionPort, quorumPort, peerType }),
    );
    return [...lines, 'membership: \n', tree.config];
  }

  private digests(): Text {
    const { digestNotes, zxid, digest } = this.server.clients.tree;
    return [...digestNotes, [zxid, digest]].map(([at, value]) => `${at.toString(16)}: ${value >>> 0}\n`);
  }

  private resetServer(): Text {
    this.server.clients.traffic.reset();
    return ['Server stats reset.\n'];
  }

  private resetConnections(): Text {
    for (const { traffic } of this.server.clients.connections.values()) traffic.reset();
    return ['Connection stats reset.\n'];
  }
}
