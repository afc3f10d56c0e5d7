import { Module } from '@nestjs/common';
import { MEMBERS_PATH, parseConnectString } from '@quorate/client';
import { OPTIONS, type ApiOptions } from '../options';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring } from '../platform/private-nodes';
import { ServicesModule } from '../services/services.module';
import { EnsemblePoller } from './ensemble-poller';
import { EnsembleController } from './ensemble.controller';
import { EnsembleService } from './ensemble.service';
import { INSPECTOR, type Inspector } from './inspector';
import { QuorateInspector } from './quorate-inspector';
import { ZooKeeperInspector } from './zookeeper-inspector';

async function chooseInspector(link: EnsembleLink, { connect }: ApiOptions): Promise<Inspector> {
  const report = await link.run(() => link.client.getData(MEMBERS_PATH).catch(ignoring('NoNode')));
  return report ? new QuorateInspector(link) : new ZooKeeperInspector(parseConnectString(connect).addresses);
}

@Module({
  imports: [ServicesModule],
  controllers: [EnsembleController],
  providers: [
    EnsemblePoller,
    EnsembleService,
    { provide: INSPECTOR, inject: [EnsembleLink, OPTIONS], useFactory: chooseInspector },
  ],
  exports: [INSPECTOR],
})
export class EnsembleModule {}
