import {
  ErrorCode,
  hex,
  MEMBERS_PATH,
  type MembersReport,
  type SessionDetails,
  type SessionReport,
  SESSIONS_PATH,
  type SessionsReport,
  Span,
} from '@quorate/protocol';
import type { ReadClient, Session } from '@quorate/tree';
import type { Described } from '../monitoring/described';
import { measure } from '../monitoring/measurements';
import type { Command } from '../monitoring/word-reply';
import { Words } from '../monitoring/words';
import { sessionAt } from '../session-paths';
import type { SelfDescription } from './clients';

const MAX_LISTED = 1000;
const WATCH_KINDS = ['data', 'children', 'persistent', 'recursive'] as const;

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
    const [key, sessionId] = [path.key(), sessionAt(path)];
    if (key !== MEMBERS_PATH && key !== SESSIONS_PATH && sessionId === null) return ErrorCode.NoNode;
    if (!this.server.clients.tree.policy.isExempt(identities)) return ErrorCode.NoAuth;
    const report =
      sessionId !== null ? this.details(sessionId) : key === MEMBERS_PATH ? this.members() : this.sessions();
    return report === null ? ErrorCode.NoNode : Buffer.from(JSON.stringify(report));
  }

  private members(): MembersReport {
    const { clients, member } = this.server;
    const { myId } = clients.settings;
    const reports = this.server.members.map(({ id }) => {
      const status = member.statusOf(id);
      const position = { epoch: status?.currentEpoch ?? 0, zxid: hex(status?.lastZxid ?? 0) };
      return { id, address: status?.clientAddress ?? null, role: member.roleOf(id), ...position };
    });
    const measurements = Object.fromEntries(
      Array.from(measure(this.server, null), ([name, value]) => [name, value] as const),
    );
    const { samples, totalMs } = clients.traffic;
    return { answeredBy: myId, members: reports, measurements, latency: { samples, totalMs } };
  }

  private sessions(): SessionsReport {
    const { tree, settings } = this.server.clients;
    return { answeredBy: settings.myId, sessions: Array.from(tree.sessions.all(), (one) => this.session(one)) };
  }

  private details(sessionId: bigint): SessionDetails | null {
    const { tree, connections } = this.server.clients;
    const session = tree.sessions.withId(sessionId);
    if (session === undefined) return null;
    const owned = [...tree.sessions.ownedBy(session.key)].slice(0, MAX_LISTED);
    const watches = connections
      .get(session.attachment.connectionId)
      ?.watched.flatMap((keys, kind) => Array.from(keys ?? [], (key) => [WATCH_KINDS[kind], key] as const))
      .slice(0, MAX_LISTED)
      .map(([kind, key]) => ({ kind, path: Buffer.from(key, 'latin1').toString() }));
    const ephemerals = owned.map((node) => tree.nodes.record(node).path(new Span()).text());
    return { ...this.session(session), ephemerals, watches: watches ?? null };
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
