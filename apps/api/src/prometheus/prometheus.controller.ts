import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { TargetGroup, TargetQuery } from '@quorate/contract';
import type { FastifyReply } from 'fastify';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { Targets } from './targets';

@Controller('prometheus')
@Allow('services:read', 'handler')
export class PrometheusController {
  constructor(private readonly targets: Targets) {}

  @Get('targets')
  @ApiOperation({ summary: "List every instance for Prometheus's http_sd, or answer 503" })
  @ApiOkResponse({ standardSchema: TargetGroup.array() })
  async list(
    @CurrentCaller() caller: Caller,
    @Query({ schema: TargetQuery }) query: TargetQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const json = await this.targets.asJson(caller, query);
    reply.type('application/json').send(json);
  }
}
