import { Module } from '@nestjs/common';
import { QuorateModule } from '@quorate/nestjs';
import { AppController } from './app.controller';
import { settings } from './settings';

@Module({
  imports: [QuorateModule.forRoot({ service: settings.service, profile: settings.profile })],
  controllers: [AppController],
})
export class AppModule {}
