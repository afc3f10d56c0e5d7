import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { WebhooksModule } from '../webhooks/webhooks.module';
import { ConfigController } from './config.controller';
import { ConfigService } from './config.service';
import { ContextCache } from './context-cache';
import { HistoryService } from './history.service';
import { OutsideEditRecorder } from './outside-edit-recorder';
import { RevisionWriter } from './revision-writer';

@Module({
  imports: [AuditModule, WebhooksModule],
  controllers: [ConfigController],
  providers: [ConfigService, ContextCache, HistoryService, OutsideEditRecorder, RevisionWriter],
  exports: [ConfigService, ContextCache, HistoryService, RevisionWriter],
})
export class ConfigModule {}
