import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { ConfigController } from './config.controller';
import { ConfigService } from './config.service';
import { ContextCache } from './context-cache';
import { OutsideEditRecorder } from './outside-edit-recorder';
import { Publisher } from './publisher';
import { RevisionWriter } from './revision-writer';

@Module({
  imports: [AuditModule],
  controllers: [ConfigController],
  providers: [ConfigService, ContextCache, OutsideEditRecorder, Publisher, RevisionWriter],
  exports: [ConfigService, ContextCache],
})
export class ConfigModule {}
