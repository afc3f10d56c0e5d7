import { epochOf } from '@quorate/client';
import { MemberRole } from '@quorate/contract';
import type { Figures, InspectedMember, InspectedSession } from './inspector';

export function isRefusal(answer: string | null): boolean {
  return answer?.includes('is not executed because it is not in the whitelist') ?? false;
}

export function parseSrvr(address: string, answer: string | null): InspectedMember {
  const mode = MemberRole.safeParse(/^Mode: (.+)$/m.exec(answer ?? '')?.[1]);
  const zxid = /^Zxid: (0x[0-9a-f]+)$/m.exec(answer ?? '')?.[1] ?? null;
  return {
    id: address,
    address,
    role: mode.data ?? (answer ? 'looking' : 'unreachable'),
    epoch: zxid === null ? null : epochOf(Number(zxid)),
    zxid,
  };
}

/** `srvr` is allowed by default, and gives most. Watches and latency need `mntr`. */
export function parseFigures(srvr: string, mntr: string): Figures | null {
  const figure = (name: string): number | null => {
    const digits = new RegExp(`^${name}(?:: |\\t)(\\d+)$`, 'm').exec(`${srvr}\n${mntr}`)?.[1];
    return digits === undefined ? null : Number(digits);
  };
  const bothKinds = (kind: string): number =>
    (figure(`zk_${kind}_readlatency`) ?? 0) + (figure(`zk_${kind}_updatelatency`) ?? 0);
  const requests = figure('Received');
  if (requests === null) return null;
  return {
    requests,
    latency: figure('zk_cnt_readlatency') === null ? null : { samples: bothKinds('cnt'), totalMs: bothKinds('sum') },
    // Without the connection that asks.
    sessions: Math.max(0, (figure('Connections') ?? 0) - 1),
    watches: figure('zk_watch_count'),
    outstanding: figure('Outstanding') ?? 0,
    znodes: figure('Node count') ?? 0,
    leaderUptimeMs: figure('zk_leader_uptime'),
  };
}

const CONNECTION = /^ [^/\n]*\/(\S+)\[\d+\]\(.*\bsid=(0x[0-9a-f]+),.*\best=(\d+),to=(\d+)/gm;

export function parseCons(
  memberId: string,
  answer: string,
  ephemerals: Map<string, string[]> | null,
): InspectedSession[] {
  return [...answer.matchAll(CONNECTION)].map(([, clientAddress, id, established, timeout]) => ({
    id,
    clientAddress,
    memberId,
    timeoutMs: Number(timeout),
    ephemeralCount: ephemerals && (ephemerals.get(id)?.length ?? 0),
    watchCount: null,
    identities: null,
    connectedAt: new Date(Number(established)).toISOString(),
    idleMs: null,
  }));
}

/** Each session's ephemeral nodes; null if the answer does not tell. */
export function parseDump(answer: string): Map<string, string[]> | null {
  const start = answer.indexOf('Sessions with Ephemerals');
  return start < 0 ? null : pathsBySession(answer.slice(start));
}

/** Reads `wchc`, and a part of `dump`: each session's id, and below it paths after a tab. */
export function pathsBySession(answer: string): Map<string, string[]> {
  const sessions = answer.matchAll(/^(0x[0-9a-f]+):?\n((?:\t[^\n]*\n)*)/gm);
  return new Map(Array.from(sessions, ([, id, lines]) => [id, lines.match(/(?<=^\t)[^\n]*/gm) ?? []]));
}
