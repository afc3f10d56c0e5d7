import { formatAddress, fourLetterWord, hex, type Address, type Client } from '@quorate/client';
import { ApiProblem } from '../http/api-problem';
import { isRefusal, parseCons, parseDump, parseFigures, parseSrvr, pathsBySession } from './four-letter-answers';
import type { InspectedMember, InspectedSession, Inspector, SessionHoldings, Survey } from './inspector';

const ANSWER_TIMEOUT_MS = 2000;
/** ZooKeeper logs each refusal, so a word that it refused is not asked for every sample. */
const ASK_AGAIN_MS = 60_000;
const MAX_LISTED = 1000;

/** What a session's current connection has sent. */
export interface Traffic {
  /** In packets. */
  received: number;
  timeoutMs: number;
}

/** Asks each member in the connect string with four-letter words. */
export class ZooKeeperInspector implements Inspector {
  readonly engine = 'zookeeper';
  private readonly mntrRefusedAt = new Map<Address, number>();

  constructor(
    private readonly client: Client,
    private readonly addresses: readonly Address[],
  ) {}

  get ownSessionIds(): string[] {
    return [hex(this.client.sessionId ?? 0n)];
  }

  members(): Promise<InspectedMember[]> {
    return Promise.all(
      this.addresses.map(async (member) => parseSrvr(formatAddress(member), await ask(member, 'srvr'))),
    );
  }

  async survey(): Promise<Survey> {
    const notes: string[] = [];
    const members = this.addresses.map(async (member) => {
      const [address, srvr] = [formatAddress(member), await ask(member, 'srvr')];
      const mntr = await this.askMntr(member);
      if (isRefusal(srvr)) notes.push(`Its role and figures cannot be shown. ${toAllow('srvr', address)}`);
      if (this.mntrRefusedAt.has(member))
        notes.push(`Latency and watches cannot be shown. ${toAllow('mntr', address)}`);
      return { ...parseSrvr(address, srvr), figures: parseFigures(srvr ?? '', mntr) };
    });
    return { members: await Promise.all(members), notes: notes.sort() };
  }

  async holdingsOf({ id, memberId }: InspectedSession): Promise<SessionHoldings> {
    const member = this.addresses.find((address) => formatAddress(address) === memberId) ?? this.addresses[0];
    const [dump, wchc] = await Promise.all([ask(member, 'dump'), ask(member, 'wchc')]);
    const owned = parseDump(dump ?? '');
    const watched = wchc === null || isRefusal(wchc) ? null : (pathsBySession(wchc).get(id) ?? []);
    const notes = [
      'Apache ZooKeeper does not tell who a session is or when it was last active, and lets nobody expire it.',
      watched && 'It lists the watches on data, and none on children.',
      isRefusal(dump) && `Ephemeral nodes cannot be shown. ${toAllow('dump', memberId)}`,
      isRefusal(wchc) && `Watches cannot be shown. ${toAllow('wchc', memberId)}`,
    ];
    return {
      ephemerals: owned && (owned.get(id) ?? []).slice(0, MAX_LISTED),
      watches: watched && watched.slice(0, MAX_LISTED).map((path) => ({ kind: 'data', path })),
      notes: notes.filter((note) => typeof note === 'string'),
    };
  }

  /** By session id. Null unless every member tells, since a session that is left out would seem silent. */
  async traffic(): Promise<Map<string, Traffic> | null> {
    const answers = await Promise.all(this.addresses.map((member) => ask(member, 'cons')));
    if (answers.some((answer) => answer === null || isRefusal(answer))) return null;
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
        if (isRefusal(cons)) {
          throw new ApiProblem(
            'word-not-allowed',
            `ZooKeeper does not list its sessions. ${toAllow('cons, dump', formatAddress(member))}`,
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

  private async askMntr(member: Address): Promise<string> {
    if (performance.now() - (this.mntrRefusedAt.get(member) ?? -Infinity) < ASK_AGAIN_MS) return '';
    const answer = await ask(member, 'mntr');
    if (isRefusal(answer)) this.mntrRefusedAt.set(member, performance.now());
    else this.mntrRefusedAt.delete(member);
    return answer ?? '';
  }
}

/** Null if the member does not answer. */
function ask(member: Address, word: string): Promise<string | null> {
  return fourLetterWord(member, word, { timeoutMs: ANSWER_TIMEOUT_MS }).catch(() => null);
}

function toAllow(words: string, member: string): string {
  return `Add "${words}" to 4lw.commands.whitelist in the zoo.cfg of ${member}, and restart it.`;
}
