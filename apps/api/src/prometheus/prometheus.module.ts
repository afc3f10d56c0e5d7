import { Module } from '@nestjs/common';
import { ServicesModule } from '../services/services.module';
import { PrometheusController } from './prometheus.controller';
import { Targets } from './targets';

@Module({ imports: [ServicesModule], controllers: [PrometheusController], providers: [Targets] })
export class PrometheusModule {}
