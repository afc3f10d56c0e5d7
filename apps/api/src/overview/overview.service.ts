import { Inject, Injectable } from '@nestjs/common';
import type { Overview } from '@quorate/contract';
import { ConfigService } from '../config/config.service';
import { Database } from '../database/database';
import { INSPECTOR, type Inspector } from '../ensemble/inspector';
import { pageOf } from '../http/paging';
import { Acls } from '../platform/acls';
import { searchInstances } from '../services/instance-search';
import { Registry } from '../services/registry';
import { AclGaps } from './acl-gaps';

const WORST_SERVICES = { page: 1, perPage: 20, sort: 'trouble', order: 'desc' } as const;
const WORST_INSTANCES = { page: 1, perPage: 50, sort: 'status', order: 'asc', status: 'not-up' } as const;

@Injectable()
export class OverviewService {
  constructor(
    @Inject(INSPECTOR) private readonly inspector: Inspector,
    private readonly database: Database,
    private readonly acls: Acls,
    private readonly registry: Registry,
    private readonly config: ConfigService,
    private readonly gaps: AclGaps,
  ) {}

  async get(): Promise<Overview> {
    const [services, contexts] = await Promise.all([this.registry.current(), this.config.contexts()]);
    const troubled = Array.from(services.values(), ({ summary }) => summary).filter(({ trouble }) => trouble > 0);
    return {
      engine: this.inspector.engine,
      database: this.database.kind,
      trustedNetworks: this.acls.rules.networks,
      serviceCount: services.size,
      instances: this.registry.countsOf(null),
      suspectMarks: this.inspector.engine === 'quorate',
      troubledServiceCount: troubled.length,
      troubledServices: pageOf(troubled, WORST_SERVICES, () => []).items,
      troubledInstances: searchInstances(this.registry.inOrder, WORST_INSTANCES).items,
      contextCount: contexts.length,
      warnings: await this.gaps.describe(),
    };
  }
}
