import { Module, type DynamicModule } from '@nestjs/common';
import { AuditModule } from './audit/audit.module';
import { AuthModule } from './auth/auth.module';
import { ChecksModule } from './checks/checks.module';
import { ConfigModule } from './config/config.module';
import { CredentialsModule } from './credentials/credentials.module';
import { Database } from './database/database';
import { EnsembleModule } from './ensemble/ensemble.module';
import { EventsModule } from './events/events.module';
import { LiveEvents } from './events/live-events';
import { LocksModule } from './locks/locks.module';
import { MetricsModule } from './metrics/metrics.module';
import { OPTIONS, type ApiOptions } from './options';
import { OverviewModule } from './overview/overview.module';
import { AclFence } from './platform/acl-fence';
import { Acls } from './platform/acls';
import { TREE_ID } from './platform/bootstrap';
import { EnsembleLink } from './platform/ensemble-link';
import { Leadership } from './platform/leadership';
import { PlatformKey } from './platform/platform-key';
import { Vault } from './platform/vault';
import { PrometheusModule } from './prometheus/prometheus.module';
import { ProposalsModule } from './proposals/proposals.module';
import { RolloutModule } from './rollout/rollout.module';
import { ServicesModule } from './services/services.module';
import { TimelineModule } from './timeline/timeline.module';
import { UsersModule } from './users/users.module';
import { ZnodesModule } from './znodes/znodes.module';

/** What is opened before Nest starts, and closed after it stops. Every module may inject these. */
export interface Foundations {
  options: ApiOptions;
  key: PlatformKey;
  link: EnsembleLink;
  acls: Acls;
  treeId: string;
  vault: Vault;
  database: Database;
}

@Module({
  imports: [
    AuditModule,
    AuthModule,
    ChecksModule,
    ConfigModule,
    CredentialsModule,
    EnsembleModule,
    EventsModule,
    LocksModule,
    MetricsModule,
    OverviewModule,
    PrometheusModule,
    ProposalsModule,
    RolloutModule,
    ServicesModule,
    TimelineModule,
    UsersModule,
    ZnodesModule,
  ],
})
export class AppModule {
  static on({ options, key, link, acls, treeId, vault, database }: Foundations): DynamicModule {
    const providers = [
      { provide: OPTIONS, useValue: options },
      { provide: PlatformKey, useValue: key },
      { provide: EnsembleLink, useValue: link },
      { provide: Acls, useValue: acls },
      { provide: TREE_ID, useValue: treeId },
      { provide: Vault, useValue: vault },
      { provide: Database, useValue: database },
      AclFence,
      Leadership,
      LiveEvents,
    ];
    return { module: AppModule, global: true, providers, exports: providers };
  }
}
