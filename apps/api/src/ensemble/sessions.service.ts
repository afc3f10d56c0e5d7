import { Inject, Injectable } from '@nestjs/common';
import { hasCode } from '@quorate/client';
import type { Session, SessionDetail, SessionQuery } from '@quorate/contract';
import { recordOf } from '../audit/audit-record';
import { AuditedWriter } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { ApiProblem } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { Registry } from '../services/registry';
import { INSPECTOR, type Inspector } from './inspector';

const MAX_INSTANCES_SHOWN = 20;

@Injectable()
export class SessionsService {
  constructor(
    @Inject(INSPECTOR) private readonly inspector: Inspector,
    private readonly registry: Registry,
    private readonly writer: AuditedWriter,
  ) {}

  async list(query: SessionQuery): Promise<Page<Session>> {
    return pageOf([...(await this.all()).values()], query, ({ id, clientAddress, identities, instances }) => [
      id,
      clientAddress,
      ...(identities ?? []),
      ...instances.map((instance) => `${instance.service}/${instance.id}`),
    ]);
  }

  async get(id: string): Promise<SessionDetail> {
    const session = await this.find(id);
    const holdings = await this.inspector.holdingsOf(session).catch(whenGone(id));
    return { ...session, ...holdings, canExpire: this.inspector.expire !== undefined && !session.own };
  }

  async expire(caller: Caller, id: string): Promise<void> {
    const expire = this.inspector.expire?.bind(this.inspector);
    if (!expire) {
      throw new ApiProblem('unsupported', 'Apache ZooKeeper lets nobody expire a session. Stop its client instead.');
    }
    const { own, clientAddress, identities, ephemeralCount, instances } = await this.find(id);
    if (own) throw new ApiProblem('conflict', 'That is the session of the API itself. Restart the API instead.');
    const names = instances.map((instance) => `${instance.service}/${instance.id}`).join(' ') || null;
    const record = recordOf(caller.origin, id, {
      action: 'session.expire',
      summary: `Expired the session from ${clientAddress}`,
      before: { clientAddress, identities: identities?.join(' ') ?? null, ephemeralCount, instances: names },
    });
    await this.writer.announced(record, () => expire(id)).catch(whenGone(id));
  }

  private async find(id: string): Promise<Session> {
    const session = (await this.all()).get(id);
    if (!session) throw noSuchSession(id);
    return session;
  }

  private async all(): Promise<Map<string | null, Session>> {
    const [inspected, services] = await Promise.all([this.inspector.sessions(), this.registry.current()]);
    const { ownSessionIds } = this.inspector;
    const sessions = new Map<string | null, Session>(
      inspected.map((session) => [session.id, { ...session, instances: [], own: ownSessionIds.includes(session.id) }]),
    );
    for (const { rows } of services.values()) {
      for (const { instance } of rows.values()) {
        const { service, id, sessionId } = instance;
        const shown = sessions.get(sessionId)?.instances;
        if (shown && shown.length < MAX_INSTANCES_SHOWN) shown.push({ service, id });
      }
    }
    return sessions;
  }
}

function noSuchSession(id: string): ApiProblem {
  return new ApiProblem('not-found', `There is no session ${id}. It may have ended.`);
}

function whenGone(id: string): (error: unknown) => never {
  return (error) => {
    throw hasCode(error, 'NoNode') ? noSuchSession(id) : error;
  };
}
