import { Controller, Get, Query, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { TargetGroup, TargetQuery } from '@quorate/contract';
import type { FastifyReply } from 'fastify';
import { Readable } from 'node:stream';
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
    const pieces = await this.targets.asJson(caller, query);
    const bytes = pieces.reduce((sum, { length }) => sum + length, 0);
    await reply.type('application/json').header('content-length', bytes).send(Readable.from(pieces));
  }
}
