import { Module } from '@nestjs/common';
import { ZnodesController } from './znodes.controller';
import { ZnodesService } from './znodes.service';

@Module({ controllers: [ZnodesController], providers: [ZnodesService] })
export class ZnodesModule {}
