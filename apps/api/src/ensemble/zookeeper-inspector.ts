import { epochOf, formatAddress, fourLetterWord, type Address } from '@quorate/client';
import { MemberRole, type Member } from '@quorate/contract';
import { ApiProblem } from '../http/api-problem';
import type { InspectedSession, Inspector } from './inspector';

const ANSWER_TIMEOUT_MS = 2000;
const REFUSAL = 'is not executed because it is not in the whitelist';

/** What a session's current connection has sent. */
export interface Traffic {
  /** In packets. */
  received: number;
  timeoutMs: number;
}

/** Asks each member in the connect string with four-letter words. */
export class ZooKeeperInspector implements Inspector {
  readonly engine = 'zookeeper';

  constructor(private readonly addresses: readonly Address[]) {}

  members(): Promise<Member[]> {
    return Promise.all(
      this.addresses.map(async (member) => parseSrvr(formatAddress(member), await ask(member, 'srvr'))),
    );
  }

  /** By session id. Null unless every member tells, since a session that is left out would seem silent. */
  async traffic(): Promise<Map<string, Traffic> | null> {
    const answers = await Promise.all(this.addresses.map((member) => ask(member, 'cons')));
    if (answers.some((answer) => answer === null || answer.includes(REFUSAL))) return null;
    const connections = answers.join('\n').matchAll(/\brecved=(\d+),.*\bsid=(0x[0-9a-f]+),.*\bto=(\d+)/g);
    return new Map(
      Array.from(connections, ([, received, id, timeout]) => [
        id,
        { received: Number(received), timeoutMs: Number(timeout) },
      ]),
    );
  }

  async sessions(): Promise<InspectedSession[]> {
    const answers = await Promise.all(
      this.addresses.map(async (member) => {
        const [cons, dump] = await Promise.all([ask(member, 'cons'), ask(member, 'dump')]);
        if (cons?.includes(REFUSAL)) {
          throw new ApiProblem(
            'word-not-allowed',
            `ZooKeeper at ${formatAddress(member)} does not list its sessions. Add "cons, dump" to ` +
              '4lw.commands.whitelist in its zoo.cfg, and restart it.',
          );
        }
        return cons === null ? null : parseCons(formatAddress(member), cons, parseDump(dump ?? ''));
      }),
    );
    if (answers.every((sessions) => sessions === null)) {
      throw new ApiProblem('unavailable', 'No member of the ensemble answers. Check that ZooKeeper runs.');
    }
    // A session that has moved may linger on its old member. The later connection wins.
    const byAge = answers
      .flatMap((sessions) => sessions ?? [])
      .sort((a, b) => (a.connectedAt ?? '').localeCompare(b.connectedAt ?? ''));
    return [...new Map(byAge.map((session) => [session.id, session])).values()];
  }
}

/** Null if the member does not answer. */
function ask(member: Address, word: string): Promise<string | null> {
  return fourLetterWord(member, word, { timeoutMs: ANSWER_TIMEOUT_MS }).catch(() => null);
}

export function parseSrvr(address: string, answer: string | null): Member {
  const mode = MemberRole.safeParse(/^Mode: (.+)$/m.exec(answer ?? '')?.[1]);
  const zxid = /^Zxid: (0x[0-9a-f]+)$/m.exec(answer ?? '')?.[1] ?? null;
  return {
    id: address,
    address,
    role: mode.data ?? (answer ? 'looking' : 'unreachable'),
    epoch: zxid === null ? null : epochOf(Number(zxid)),
    zxid,
    lag: null,
  };
}

const CONNECTION = /^ [^/\n]*\/(\S+)\[\d+\]\(.*\bsid=(0x[0-9a-f]+),.*\best=(\d+),to=(\d+)/gm;

export function parseCons(
  memberId: string,
  answer: string,
  ephemerals: Map<string, number> | null,
): InspectedSession[] {
  return [...answer.matchAll(CONNECTION)].map(([, clientAddress, id, established, timeout]) => ({
    id,
    clientAddress,
    memberId,
    timeoutMs: Number(timeout),
    ephemeralCount: ephemerals && (ephemerals.get(id) ?? 0),
    watchCount: null,
    identities: null,
    connectedAt: new Date(Number(established)).toISOString(),
    idleMs: null,
  }));
}

/** How many ephemeral nodes each session has; null if the answer does not tell. */
export function parseDump(answer: string): Map<string, number> | null {
  const start = answer.indexOf('Sessions with Ephemerals');
  if (start < 0) return null;
  const sessions = answer.slice(start).matchAll(/^(0x[0-9a-f]+):\n((?:\t[^\n]*\n)*)/gm);
  return new Map([...sessions].map(([, id, paths]) => [id, paths.split('\n').length - 1]));
}
