import {
  ErrorCode,
  hex,
  INSPECTION_GUARD_PATH,
  MEMBERS_PATH,
  type MembersReport,
  Permission,
  type SessionReport,
  SESSIONS_PATH,
  type SessionsReport,
  Span,
} from '@quorate/protocol';
import { NO_NODE, type ReadClient, type Session } from '@quorate/tree';
import type { Member } from '@quorate/zab';
import type { Clients, SelfDescription } from './clients';

/** Clients choose their features by the leading digits, so they name the ZooKeeper whose protocol this is. */
const VERSION = '3.9.4-quorate';
const NOT_SERVING = 'This ZooKeeper instance is not currently serving requests\n';
const GUARD = Span.of(INSPECTION_GUARD_PATH);

export interface Described {
  readonly clients: Clients;
  readonly member: Member;
  readonly members: readonly { id: number }[];
  readonly isServing: boolean;
}

/** The four-letter words, and the virtual znodes that list members and sessions. */
export class Inspector implements SelfDescription {
  private readonly words = new Map<string, () => string>([
    ['ruok', () => 'imok'],
    ['isro', () => (this.server.isServing ? 'rw' : this.server.clients.isReadOnly ? 'ro' : 'null')],
    ['envi', () => `Environment:\nzookeeper.version=${VERSION}\n`],
    ['srvr', () => (this.server.isServing ? this.summary() : NOT_SERVING)],
  ]);

  constructor(private readonly server: Described) {}

  answerWord(word: string): string | null {
    // As a frame's length, four letters would be more than a gigabyte.
    if (!/^[a-z]{4}$/.test(word)) return null;
    const allowed = ['srvr', ...this.server.clients.settings.fourLetterWords];
    if (!allowed.includes(word) && !allowed.includes('*')) {
      return `${word} is not executed because it is not in the whitelist.\n`;
    }
    return this.words.get(word)?.() ?? `${word} is not a command of this server.\n`;
  }

  virtualNodes(path: Span, { identities }: ReadClient): Buffer | ErrorCode {
    const key = path.key();
    if (key !== MEMBERS_PATH && key !== SESSIONS_PATH) return ErrorCode.NoNode;
    const { tree } = this.server.clients;
    const guard = tree.nodes.find(GUARD);
    if (guard === NO_NODE || !identities.may(Permission.Admin, tree.aclOf(tree.nodes.record(guard)))) {
      return ErrorCode.NoAuth;
    }
    return Buffer.from(JSON.stringify(key === MEMBERS_PATH ? this.members() : this.sessions()));
  }

  private summary(): string {
    const { clients, member } = this.server;
    const { traffic, tree, connections } = clients;
    return [
      `Zookeeper version: ${VERSION}, built on Node.js ${process.versions.node}`,
      `Latency min/avg/max: ${traffic.latency}`,
      `Received: ${traffic.received}`,
      `Sent: ${traffic.sent}`,
      `Connections: ${connections.size}`,
      `Outstanding: ${[...connections.values()].reduce((sum, { queue }) => sum + queue.count, 0)}`,
      `Zxid: ${hex(tree.zxid)}`,
      `Mode: ${member.roleOf(clients.settings.myId)}`,
      // ZooKeeper counts the root twice.
      `Node count: ${tree.nodes.count + 1}`,
      '',
    ].join('\n');
  }

  private members(): MembersReport {
    const { clients, member } = this.server;
    const { myId } = clients.settings;
    const reports = this.server.members.map(({ id }) => {
      const status = member.statusOf(id);
      const position = { epoch: status?.currentEpoch ?? 0, zxid: hex(status?.lastZxid ?? 0) };
      return { id, address: status?.clientAddress ?? null, role: member.roleOf(id), ...position };
    });
    return { answeredBy: myId, members: reports };
  }

  private sessions(): SessionsReport {
    const { tree, settings } = this.server.clients;
    return { answeredBy: settings.myId, sessions: Array.from(tree.sessions.all(), (one) => this.session(one)) };
  }

  private session({ key, id, attachment }: Session): SessionReport {
    const { tree, connections, clock } = this.server.clients;
    const { connectionId, ...shown } = attachment;
    const local = connections.get(connectionId);
    const connection = local && {
      // Without the hash of a digest identity, which is as good as a password to guess from.
      identities: local.identities.list.map(
        ({ scheme, id }) => `${scheme}:${scheme === 'digest' ? id.split(':')[0] : id}`,
      ),
      watchCount: local.watched.reduce((sum, paths) => sum + (paths?.size ?? 0), 0),
      idleMs: Math.round(clock.monotonicMs() - local.lastHeardMs),
      connectedAt: local.connectedAt,
    };
    return { id: hex(id), ...shown, ephemeralCount: tree.sessions.ownedBy(key).size, connection: connection ?? null };
  }
}
