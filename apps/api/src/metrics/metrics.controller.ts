import { Controller, Get, Res } from '@nestjs/common';
import { ApiOperation, ApiProduces } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { Allow } from '../auth/access';
import { Metrics } from './metrics';

@Controller('metrics')
export class MetricsController {
  constructor(private readonly metrics: Metrics) {}

  @Get()
  @Allow('ensemble:read')
  @ApiOperation({ summary: "Read this process's metrics, for Prometheus" })
  @ApiProduces('text/plain')
  async read(@Res() reply: FastifyReply): Promise<void> {
    const text = await this.metrics.all.metrics();
    reply.type(this.metrics.all.contentType).send(text);
  }
}
