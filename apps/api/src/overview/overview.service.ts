import { Inject, Injectable } from '@nestjs/common';
import { InstanceCounts, type Overview } from '@quorate/contract';
import { ConfigService } from '../config/config.service';
import { Database } from '../database/database';
import { INSPECTOR, type Inspector } from '../ensemble/inspector';
import { Acls } from '../platform/acls';
import { NO_INSTANCES, Registry } from '../services/registry';
import { AclGaps } from './acl-gaps';

const COUNTS = InstanceCounts.keyof().options;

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
    const instances = { ...NO_INSTANCES };
    for (const { summary } of services.values()) for (const count of COUNTS) instances[count] += summary[count];
    return {
      engine: this.inspector.engine,
      database: this.database.kind,
      trustedNetworks: [...this.acls.trustedNetworks],
      serviceCount: services.size,
      instances,
      suspectMarks: this.inspector.engine === 'quorate',
      troubledServiceCount: 0,
      troubledServices: [],
      troubledInstances: [],
      contextCount: contexts.length,
      warnings: await this.gaps.describe(),
    };
  }
}
