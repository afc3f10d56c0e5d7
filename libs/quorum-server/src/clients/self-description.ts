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
import type { Described } from '../monitoring/described';
import type { Command } from '../monitoring/word-reply';
import { Words } from '../monitoring/words';
import type { SelfDescription } from './clients';

const GUARD = Span.of(INSPECTION_GUARD_PATH);

/** The four-letter words, and the virtual znodes that list members and sessions. */
export class Inspector implements SelfDescription {
  private readonly words: Words;

  constructor(private readonly server: Described) {
    this.words = new Words(server);
  }

  commandFor(word: string): Command | null {
    return this.words.commandFor(word);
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
