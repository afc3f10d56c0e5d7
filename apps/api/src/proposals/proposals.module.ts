import { Module } from '@nestjs/common';
import { ConfigModule } from '../config/config.module';
import { DraftsModule } from '../drafts/drafts.module';
import { ReleasesModule } from '../releases/releases.module';
import { ProposalStore } from './proposal-store';
import { ProposalsController } from './proposals.controller';
import { ProposalsService } from './proposals.service';

@Module({
  imports: [ConfigModule, DraftsModule, ReleasesModule],
  controllers: [ProposalsController],
  providers: [ProposalStore, ProposalsService],
})
export class ProposalsModule {}
