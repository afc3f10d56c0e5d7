import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { ServicesModule } from '../services/services.module';
import { CheckRunner } from './check-runner';
import { ChecksController } from './checks.controller';
import { ChecksService } from './checks.service';

@Module({
  imports: [AuditModule, ServicesModule],
  controllers: [ChecksController],
  providers: [CheckRunner, ChecksService],
})
export class ChecksModule {}
