import { Module } from '@nestjs/common';
import { ConfigModule } from '../config/config.module';
import { DraftsModule } from '../drafts/drafts.module';
import { SchemasModule } from '../schemas/schemas.module';
import { ChangeResolver } from './change-resolver';
import { Importer } from './importer';
import { Publisher } from './publisher';
import { ReleasePlanner } from './release-planner';
import { ReleasesController } from './releases.controller';
import { ReleasesService } from './releases.service';

@Module({
  imports: [ConfigModule, DraftsModule, SchemasModule],
  controllers: [ReleasesController],
  providers: [ChangeResolver, Importer, Publisher, ReleasePlanner, ReleasesService],
  exports: [Publisher, ReleasePlanner, ReleasesService],
})
export class ReleasesModule {}
