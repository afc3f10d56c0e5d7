import { Body, Controller, Delete, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOperation } from '@nestjs/swagger';
import { IssuedWebhook, NewWebhook, Webhook, WebhookQuery } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { WebhooksService } from './webhooks.service';

@Controller('webhooks')
export class WebhooksController {
  constructor(private readonly webhooks: WebhooksService) {}

  @Get()
  @Allow('webhooks:manage')
  @ApiOperation({ summary: 'List the webhooks, and how their calls fare' })
  @AnswersPage(Webhook)
  list(@Query({ schema: WebhookQuery }) query: WebhookQuery): Promise<Page<Webhook>> {
    return this.webhooks.list(query);
  }

  @Post()
  @Allow('webhooks:manage')
  @ApiOperation({ summary: 'Have an address called after each release' })
  @ApiCreatedResponse({ standardSchema: IssuedWebhook })
  create(@Body({ schema: NewWebhook }) request: NewWebhook, @CurrentCaller() caller: Caller): Promise<IssuedWebhook> {
    return this.webhooks.create(request, caller);
  }

  @Delete(':id')
  @HttpCode(204)
  @Allow('webhooks:manage')
  @ApiOperation({ summary: 'Remove a webhook, with the calls that it has queued' })
  remove(@Param('id') id: string, @CurrentCaller() caller: Caller): Promise<void> {
    return this.webhooks.remove(id, caller);
  }
}
