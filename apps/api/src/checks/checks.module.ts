import { Module } from '@nestjs/common';
import { ServicesModule } from '../services/services.module';
import { CheckRunner } from './check-runner';
import { ChecksController } from './checks.controller';
import { ChecksService } from './checks.service';

@Module({ imports: [ServicesModule], controllers: [ChecksController], providers: [CheckRunner, ChecksService] })
export class ChecksModule {}
