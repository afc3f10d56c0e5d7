import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module';
import { WebhookQueues } from './webhook-queues';
import { WebhookSender } from './webhook-sender';
import { WebhooksController } from './webhooks.controller';
import { WebhooksService } from './webhooks.service';

@Module({
  imports: [AuditModule],
  controllers: [WebhooksController],
  providers: [WebhookQueues, WebhookSender, WebhooksService],
  exports: [WebhookQueues],
})
export class WebhooksModule {}
