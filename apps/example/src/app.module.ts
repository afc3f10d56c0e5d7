import { Module } from '@nestjs/common';
import { QuorateModule } from '@quorate/nestjs';
import { AppController } from './app.controller';
import { configSchema } from './config-schema';
import { settings } from './settings';

@Module({
  imports: [QuorateModule.forRoot({ service: settings.service, profile: settings.profile, schema: configSchema })],
  controllers: [AppController],
})
export class AppModule {}
