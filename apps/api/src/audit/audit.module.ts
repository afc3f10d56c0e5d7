import { Module } from '@nestjs/common';
import { AuditController } from './audit.controller';
import { AuditRepository } from './audit.repository';
import { AuditService } from './audit.service';
import { Outbox } from './outbox';
import { OutboxMover } from './outbox-mover';

@Module({
  controllers: [AuditController],
  providers: [AuditRepository, AuditService, Outbox, OutboxMover],
  exports: [AuditService, Outbox],
})
export class AuditModule {}
