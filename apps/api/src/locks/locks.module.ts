import { Module } from '@nestjs/common';
import { ZnodesModule } from '../znodes/znodes.module';
import { LocksController } from './locks.controller';
import { LocksService } from './locks.service';

@Module({ imports: [ZnodesModule], controllers: [LocksController], providers: [LocksService] })
export class LocksModule {}
