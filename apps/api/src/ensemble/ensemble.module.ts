import { Module } from '@nestjs/common';
import { parseConnectString } from '@quorate/client';
import { AuditModule } from '../audit/audit.module';
import { OPTIONS, type ApiOptions } from '../options';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { PlatformKey } from '../platform/platform-key';
import { ServicesModule } from '../services/services.module';
import { EnsemblePoller } from './ensemble-poller';
import { EnsembleController } from './ensemble.controller';
import { INSPECTOR, type Inspector } from './inspector';
import { QuorateInspector } from './quorate-inspector';
import { Sampler } from './sampler';
import { SessionsService } from './sessions.service';
import { ZooKeeperInspector } from './zookeeper-inspector';

function chooseInspector(link: EnsembleLink, acls: Acls, key: PlatformKey, { connect }: ApiOptions): Inspector {
  if (acls.rules.pathPolicy) return new QuorateInspector(link, key.credential);
  return new ZooKeeperInspector(link.client, parseConnectString(connect).addresses);
}

@Module({
  imports: [AuditModule, ServicesModule],
  controllers: [EnsembleController],
  providers: [
    EnsemblePoller,
    Sampler,
    SessionsService,
    { provide: INSPECTOR, inject: [EnsembleLink, Acls, PlatformKey, OPTIONS], useFactory: chooseInspector },
  ],
  exports: [INSPECTOR],
})
export class EnsembleModule {}
