import { Module } from '@nestjs/common';
import { ConfigModule } from '../config/config.module';
import { ReleasesModule } from '../releases/releases.module';
import { Acknowledgements } from './acknowledgements';
import { CanariesService } from './canaries.service';
import { RolloutController } from './rollout.controller';

@Module({
  imports: [ConfigModule, ReleasesModule],
  controllers: [RolloutController],
  providers: [Acknowledgements, CanariesService],
})
export class RolloutModule {}
