import { Module } from '@nestjs/common';
import { ServicesModule } from '../services/services.module';
import { Metrics } from './metrics';
import { MetricsController } from './metrics.controller';

@Module({ imports: [ServicesModule], controllers: [MetricsController], providers: [Metrics] })
export class MetricsModule {}
