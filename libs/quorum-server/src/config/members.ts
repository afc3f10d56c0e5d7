import { formatAddress } from '@quorate/host';

export interface MemberAddress {
  readonly id: number;
  /** Resolved anew at every attempt to connect. */
  readonly host: string;
  readonly quorumPort: number;
  readonly electionPort: number;
  readonly observer?: boolean;
  /** Where it serves clients, if its server line says. */
  readonly clientHost?: string;
  readonly clientPort?: number;
}

/** The content of /zookeeper/config. Version 0 marks a copy of zoo.cfg, which decides nothing. */
export interface MemberList {
  readonly version: number;
  readonly members: readonly MemberAddress[];
}

const HOST = String.raw`\[[^\]\s]+\]|[^\s:;|,[\]]+`;
const SERVER_LINE = new RegExp(
  String.raw`^server\.(\d{1,9})\s*=\s*(${HOST}):(\d+):(\d+)(?::(participant|observer))?(?:\s*;\s*(?:(${HOST}):)?(\d+))?$`,
  'i',
);
const MAKE_SECRET = `node -p "crypto.randomBytes(32).toString('hex')"`;

/** Reads `server.N=host:quorumPort:electionPort[:role][;[clientHost:]clientPort]`. Null if it is malformed. */
export function parseServerLine(line: string): MemberAddress | null {
  const match = SERVER_LINE.exec(line.trim());
  if (match === null) return null;
  const [, id, host, quorumPort, electionPort, role, clientHost, clientPort] = match;
  if ([quorumPort, electionPort, clientPort ?? 1].map(Number).some((port) => port < 1 || port > 65535)) return null;
  const unbracket = (name: string): string => name.replace(/^\[|\]$/g, '');
  return {
    id: Number(id),
    host: unbracket(host),
    quorumPort: Number(quorumPort),
    electionPort: Number(electionPort),
    observer: role?.toLowerCase() === 'observer',
    clientHost: clientHost && unbracket(clientHost),
    clientPort: clientPort === undefined ? undefined : Number(clientPort),
  };
}

function formatServerLine({
  id,
  host,
  quorumPort,
  electionPort,
  observer,
  clientHost,
  clientPort,
}: MemberAddress): string {
  const client =
    clientPort === undefined ? '' : `;${formatAddress({ host: clientHost ?? '0.0.0.0', port: clientPort })}`;
  const role = observer === true ? 'observer' : 'participant';
  return `server.${id}=${formatAddress({ host, port: quorumPort })}:${electionPort}:${role}${client}`;
}

export function formatMemberList({ version, members }: MemberList): string {
  const lines = [...members].sort((a, b) => a.id - b.id).map(formatServerLine);
  return [...lines, `version=${version.toString(16)}`].join('\n');
}

export function parseMemberList(text: string): MemberList {
  const members = text.split('\n').flatMap((line) => parseServerLine(line) ?? []);
  return { version: parseInt(/^version=(\w+)$/m.exec(text)?.[1] ?? '0', 16), members };
}

export function isLoopback(host: string): boolean {
  return /^(localhost|::1|127(\.\d+){3})$/i.test(host);
}

/** The cause and the cure, if these members cannot make an ensemble. */
export function memberListProblem(members: readonly MemberAddress[]): string | undefined {
  const claims = members.flatMap(({ id, host, quorumPort, electionPort, clientPort }) => [
    `the id ${id}`,
    ...[quorumPort, electionPort, clientPort].flatMap((port) => (port ? formatAddress({ host, port }) : [])),
  ]);
  const unseen = new Set(claims);
  const repeated = claims.find((claim) => !unseen.delete(claim));
  if (repeated !== undefined) return `The member list has ${repeated} twice. Give each member its own id and ports.`;
  if (members.every(({ observer }) => observer === true)) return 'No member votes. Make at least one a participant.';
  return undefined;
}

export const NEEDS_SECRET = `Members that are not on loopback need a shared secret. Set QUORATE_PEER_SECRET on all of them to the output of: ${MAKE_SECRET}`;
