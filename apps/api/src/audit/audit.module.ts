import { Module } from '@nestjs/common';
import { AuditList } from './audit-list';
import { AuditController } from './audit.controller';
import { AuditRepository } from './audit.repository';
import { AuditService } from './audit.service';
import { AuditedWriter } from './audited-writer';
import { ConfigHistory } from './config-history';
import { Outbox } from './outbox';
import { OutboxMover } from './outbox-mover';

@Module({
  controllers: [AuditController],
  providers: [AuditedWriter, AuditList, AuditRepository, AuditService, ConfigHistory, Outbox, OutboxMover],
  exports: [AuditedWriter, AuditService, Outbox],
})
export class AuditModule {}
