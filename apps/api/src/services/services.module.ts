import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { InstancesController } from './instances.controller';
import { OverridesService } from './overrides.service';
import { PersistentInstances } from './persistent-instances.service';
import { Registry } from './registry';
import { Rewriter } from './rewriter';
import { ServicesController } from './services.controller';
import { ServicesService } from './services.service';

@Module({
  imports: [AuditModule],
  controllers: [InstancesController, ServicesController],
  providers: [OverridesService, PersistentInstances, Registry, Rewriter, ServicesService],
  exports: [Registry],
})
export class ServicesModule {}
