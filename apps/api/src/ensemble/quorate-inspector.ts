import { MEMBERS_PATH, SESSIONS_PATH, type MembersReport, type SessionsReport } from '@quorate/client';
import type { Member } from '@quorate/contract';
import type { EnsembleLink } from '../platform/ensemble-link';
import type { InspectedSession, Inspector } from './inspector';

/** Asks the member that the API is connected to, over the API's own authenticated session. */
export class QuorateInspector implements Inspector {
  readonly engine = 'quorate';

  constructor(private readonly link: EnsembleLink) {}

  async members(): Promise<Member[]> {
    const { members } = await this.read<MembersReport>(MEMBERS_PATH);
    return members.map(({ id, address, role, epoch, zxid }) => {
      const position = role === 'unreachable' ? { epoch: null, zxid: null } : { epoch, zxid };
      return { id: String(id), address, role, ...position, lag: null };
    });
  }

  async sessions(): Promise<InspectedSession[]> {
    await this.link.run(() => this.link.client.sync());
    const { sessions } = await this.read<SessionsReport>(SESSIONS_PATH);
    return sessions.map(({ id, clientAddress, memberId, timeoutMs, ephemeralCount, connection }) => ({
      id,
      clientAddress,
      memberId: String(memberId),
      timeoutMs,
      ephemeralCount,
      watchCount: connection?.watchCount ?? null,
      identities: connection?.identities ?? null,
      connectedAt: connection && new Date(connection.connectedAt).toISOString(),
      idleMs: connection && Math.round(connection.idleMs),
    }));
  }

  private async read<Report>(path: string): Promise<Report> {
    const { data } = await this.link.run(() => this.link.client.getData(path));
    return JSON.parse(data.toString()) as Report;
  }
}
