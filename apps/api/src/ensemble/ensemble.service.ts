import { Inject, Injectable } from '@nestjs/common';
import { hex } from '@quorate/client';
import type { Ensemble, Session, SessionQuery } from '@quorate/contract';
import { pageOf, type Page } from '../http/paging';
import { EnsembleLink } from '../platform/ensemble-link';
import { Registry } from '../services/registry';
import { INSPECTOR, type Inspector } from './inspector';

const MAX_INSTANCES_SHOWN = 20;

@Injectable()
export class EnsembleService {
  constructor(
    @Inject(INSPECTOR) private readonly inspector: Inspector,
    private readonly link: EnsembleLink,
    private readonly registry: Registry,
  ) {}

  async describe(): Promise<Ensemble> {
    return { engine: this.inspector.engine, members: await this.inspector.members() };
  }

  async listSessions(query: SessionQuery): Promise<Page<Session>> {
    const [inspected, services] = await Promise.all([this.inspector.sessions(), this.registry.current()]);
    const ownId = hex(this.link.client.sessionId ?? 0n);
    const sessions = new Map<string | null, Session>(
      inspected.map((session) => [session.id, { ...session, instances: [], own: session.id === ownId }]),
    );
    for (const { rows } of services.values()) {
      for (const { instance } of rows.values()) {
        const { service, id, sessionId } = instance;
        const shown = sessions.get(sessionId)?.instances;
        if (shown && shown.length < MAX_INSTANCES_SHOWN) shown.push({ service, id });
      }
    }
    return pageOf([...sessions.values()], query, ({ id, clientAddress, identities, instances }) => [
      id,
      clientAddress,
      ...(identities ?? []),
      ...instances.map((instance) => `${instance.service}/${instance.id}`),
    ]);
  }
}
