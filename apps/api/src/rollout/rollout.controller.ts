import { Body, Controller, Get, HttpCode, Param, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { AckQuery, AckReport, Canary, CanarySelector, Release, Verdict } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { Context } from '../config/config-input';
import { Acknowledgements } from './acknowledgements';
import { CanariesService } from './canaries.service';

const Publishing = (): MethodDecorator => Allow('config:publish', { context: 'context' });

@Controller('config/:context')
export class RolloutController {
  constructor(
    private readonly acks: Acknowledgements,
    private readonly canaries: CanariesService,
  ) {}

  @Get('acks')
  @Allow('config:read', { context: 'context' })
  @ApiOperation({ summary: 'Tell which instances have applied or rejected a revision, or the canary' })
  @ApiOkResponse({ standardSchema: AckReport })
  report(
    @Context() context: string,
    @Query({ schema: AckQuery }) query: AckQuery,
    @CurrentCaller() caller: Caller,
  ): Promise<AckReport> {
    return this.acks.report(context, query, caller);
  }

  @Get('canary')
  @Allow('config:read', { context: 'context' })
  @ApiOperation({ summary: "Read a context's canary" })
  @ApiOkResponse({ standardSchema: Canary })
  get(@Context() context: string): Promise<Canary> {
    return this.canaries.get(context);
  }

  @Put('canary/:id')
  @Publishing()
  @ApiOperation({ summary: 'Give the canary to other instances, or to more' })
  @ApiOkResponse({ standardSchema: Canary })
  select(
    @Context() context: string,
    @Param('id') id: string,
    @Body({ schema: CanarySelector }) selector: CanarySelector,
    @CurrentCaller() { origin }: Caller,
  ): Promise<Canary> {
    return this.canaries.select(context, id, selector, origin);
  }

  @Post('canary/:id/promote')
  @Publishing()
  @ApiOperation({ summary: 'Publish the canary to all' })
  @ApiCreatedResponse({ standardSchema: Release })
  promote(@Context() context: string, @Param('id') id: string, @CurrentCaller() { origin }: Caller): Promise<Release> {
    return this.canaries.promote(context, id, origin);
  }

  @Post('canary/:id/abort')
  @HttpCode(204)
  @Publishing()
  @ApiOperation({ summary: 'End the canary, so that its instances return to the stable release' })
  abort(
    @Context() context: string,
    @Param('id') id: string,
    @Body({ schema: Verdict }) { comment }: Verdict,
    @CurrentCaller() { origin }: Caller,
  ): Promise<void> {
    return this.canaries.abort(context, id, origin, comment);
  }
}
