import { Module } from '@nestjs/common';
import { RegistrationFence } from './registration-fence';
import { Registry } from './registry';
import { ServicesController } from './services.controller';
import { ServicesService } from './services.service';

@Module({
  controllers: [ServicesController],
  providers: [RegistrationFence, Registry, ServicesService],
  exports: [Registry],
})
export class ServicesModule {}
