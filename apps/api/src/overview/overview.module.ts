import { Module } from '@nestjs/common';
import { ConfigModule } from '../config/config.module';
import { EnsembleModule } from '../ensemble/ensemble.module';
import { ServicesModule } from '../services/services.module';
import { AclGaps } from './acl-gaps';
import { OverviewController } from './overview.controller';
import { OverviewService } from './overview.service';

@Module({
  imports: [ConfigModule, EnsembleModule, ServicesModule],
  controllers: [OverviewController],
  providers: [AclGaps, OverviewService],
})
export class OverviewModule {}
