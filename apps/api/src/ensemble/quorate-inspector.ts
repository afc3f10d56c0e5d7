import type { OnModuleDestroy } from '@nestjs/common';
import {
  childPath,
  hex,
  MEMBERS_PATH,
  SESSIONS_PATH,
  type Credential,
  type MemberReport,
  type MembersReport,
  type SessionDetails,
  type SessionsReport,
} from '@quorate/client';
import type { EnsembleLink } from '../platform/ensemble-link';
import type { Figures, InspectedMember, InspectedSession, Inspector, SessionHoldings, Survey } from './inspector';
import { MemberClients } from './member-clients';

/** Reads the members' virtual znodes, over sessions that are authenticated with the platform key. */
export class QuorateInspector implements Inspector, OnModuleDestroy {
  readonly engine = 'quorate';
  private readonly others: MemberClients;

  constructor(
    private readonly link: EnsembleLink,
    credential: Credential,
  ) {
    this.others = new MemberClients(credential);
  }

  get ownSessionIds(): string[] {
    return [this.link.client, ...this.others.all].map(({ sessionId }) => hex(sessionId ?? 0n));
  }

  async members(): Promise<InspectedMember[]> {
    return (await this.read<MembersReport>(MEMBERS_PATH)).members.map(memberOf);
  }

  async survey(): Promise<Survey> {
    const own = await this.read<MembersReport>(MEMBERS_PATH);
    const reports = [own, ...(await this.others.read<MembersReport>(own, MEMBERS_PATH))];
    const members = own.members.map((member) => {
      const report = reports.find(({ answeredBy }) => answeredBy === member.id);
      // A member's own word is fresher than what another has last heard of it.
      const state = report?.members.find(({ id }) => id === member.id) ?? member;
      return { ...memberOf(state), figures: report ? figuresOf(report) : null };
    });
    const silent = members.filter(({ figures, role }) => !figures && role !== 'unreachable' && role !== 'looking');
    return {
      members,
      notes: silent.map(({ id, address }) => `The API cannot reach member ${id} at ${address}, so it has no figures.`),
    };
  }

  async sessions(): Promise<InspectedSession[]> {
    await this.link.run(() => this.link.client.sync());
    const [own, ...others] = await this.readOnAll<SessionsReport>(SESSIONS_PATH);
    const connected = [own, ...others].flatMap(({ sessions }) => sessions.filter(({ connection }) => connection));
    const connections = new Map(connected.map(({ id, memberId, connection }) => [`${id} ${memberId}`, connection]));
    return own.sessions.map(({ id, clientAddress, memberId, timeoutMs, ephemeralCount }) => {
      const connection = connections.get(`${id} ${memberId}`) ?? null;
      return {
        id,
        clientAddress,
        memberId: String(memberId),
        timeoutMs,
        ephemeralCount,
        watchCount: connection?.watchCount ?? null,
        identities: connection?.identities ?? null,
        connectedAt: connection && new Date(connection.connectedAt).toISOString(),
        idleMs: connection && Math.round(connection.idleMs),
      };
    });
  }

  async holdingsOf({ id, memberId }: InspectedSession): Promise<SessionHoldings> {
    const reports = await this.readOnAll<SessionDetails>(childPath(SESSIONS_PATH, id));
    const watches = reports.find((report) => report.watches)?.watches ?? null;
    const notes = watches ? [] : [`It is not connected now, or member ${memberId} does not answer.`];
    return { ephemerals: reports[0].ephemerals, watches, notes };
  }

  expire(sessionId: string): Promise<void> {
    return this.link.client.delete(childPath(SESSIONS_PATH, sessionId));
  }

  onModuleDestroy(): Promise<void> {
    return this.others.close();
  }

  /** The answer of the member that the API's own session is on comes first. */
  private async readOnAll<Report>(path: string): Promise<Report[]> {
    const [members, own] = await Promise.all([this.read<MembersReport>(MEMBERS_PATH), this.read<Report>(path)]);
    return [own, ...(await this.others.read<Report>(members, path))];
  }

  private async read<Report>(path: string): Promise<Report> {
    const { data } = await this.link.run(() => this.link.client.getData(path));
    return JSON.parse(data.toString()) as Report;
  }
}

function memberOf({ id, address, role, epoch, zxid }: MemberReport): InspectedMember {
  return { id: String(id), address, role, ...(role === 'unreachable' ? { epoch: null, zxid: null } : { epoch, zxid }) };
}

function figuresOf({ measurements, latency }: MembersReport): Figures {
  return {
    requests: measurements.packets_received,
    latency,
    sessions: measurements.num_alive_connections,
    watches: measurements.watch_count,
    outstanding: measurements.outstanding_requests,
    znodes: measurements.znode_count,
    leaderUptimeMs: measurements.leader_uptime ?? null,
  };
}
