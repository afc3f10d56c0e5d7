import { Module } from '@nestjs/common';
import { EnsembleModule } from '../ensemble/ensemble.module';
import { ServicesModule } from '../services/services.module';
import { SessionWitness } from './session-witness';
import { TimelinePruner } from './timeline-pruner';
import { TimelineRecorder } from './timeline-recorder';
import { TimelineController } from './timeline.controller';
import { TimelineRepository } from './timeline.repository';
import { TimelineService } from './timeline.service';

@Module({
  imports: [EnsembleModule, ServicesModule],
  controllers: [TimelineController],
  providers: [SessionWitness, TimelinePruner, TimelineRecorder, TimelineRepository, TimelineService],
})
export class TimelineModule {}
