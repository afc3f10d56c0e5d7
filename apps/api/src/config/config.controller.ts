import { Body, Controller, Get, HttpCode, Param, Post, Query, StreamableFile } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces } from '@nestjs/swagger';
import {
  Comparison,
  ComparisonQuery,
  ConfigContext,
  ConfigContextQuery,
  ConfigMatch,
  ConfigSearch,
  ConfigValues,
  EffectiveConfig,
  ExportQuery,
  Release,
  ReleaseQuery,
  ReleaseSummary,
  RevealedSecret,
  RevealRequest,
} from '@quorate/contract';
import { create as contentDisposition } from 'content-disposition';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { Context, ContextName, Revision } from './config-input';
import { ConfigService } from './config.service';
import { HistoryService } from './history.service';

const Reading = (): MethodDecorator => Allow('config:read', { context: 'context' });

@Controller()
export class ConfigController {
  constructor(
    private readonly config: ConfigService,
    private readonly history: HistoryService,
  ) {}

  @Get('config')
  @Allow('config:read', 'handler')
  @ApiOperation({ summary: 'List config contexts' })
  @AnswersPage(ConfigContext)
  list(
    @Query({ schema: ConfigContextQuery }) query: ConfigContextQuery,
    @CurrentCaller() caller: Caller,
  ): Promise<Page<ConfigContext>> {
    return this.config.list(query, caller);
  }

  @Get('config-search')
  @Allow('config:read', 'handler')
  @ApiOperation({ summary: 'Search the keys and values of all contexts' })
  @AnswersPage(ConfigMatch)
  search(
    @Query({ schema: ConfigSearch }) query: ConfigSearch,
    @CurrentCaller() caller: Caller,
  ): Promise<Page<ConfigMatch>> {
    return this.config.search(query, caller);
  }

  @Get('config/:context')
  @Reading()
  @ApiOperation({ summary: "Read a context's own keys" })
  @ApiOkResponse({ standardSchema: ConfigValues })
  get(@Context() context: string): Promise<ConfigValues> {
    return this.config.get(context);
  }

  @Get('config/:context/effective')
  @Reading()
  @ApiOperation({ summary: 'Read the merged layers of an app and profile, with the source of each value' })
  @ApiOkResponse({ standardSchema: EffectiveConfig })
  effective(@Context() context: string): Promise<EffectiveConfig> {
    return this.config.effective(context);
  }

  @Get('config/:context/comparison')
  @Reading()
  @ApiOperation({ summary: 'Compare two contexts' })
  @ApiOkResponse({ standardSchema: Comparison })
  compare(
    @Context() context: string,
    @Query({ schema: ComparisonQuery.extend({ with: ContextName }) }) query: ComparisonQuery,
    @CurrentCaller() caller: Caller,
  ): Promise<Comparison> {
    return this.config.compare(context, query.with, caller);
  }

  @Get('config/:context/export')
  @Reading()
  @ApiOperation({ summary: "Download a context's own keys, with secret values masked" })
  @ApiProduces('text/plain')
  async export(
    @Context() context: string,
    @Query({ schema: ExportQuery }) { format }: ExportQuery,
  ): Promise<StreamableFile> {
    const text = await this.config.export(context, format);
    const disposition = contentDisposition(`${context.replace(',', '-')}.${format}`);
    return new StreamableFile(Buffer.from(text), { type: 'text/plain; charset=utf-8', disposition });
  }

  @Post('config/:context/reveal')
  @HttpCode(200)
  @Allow('config:reveal', { context: 'context' })
  @ApiOperation({ summary: 'Read a secret value, which is audited' })
  @ApiOkResponse({ standardSchema: RevealedSecret })
  reveal(
    @Context() context: string,
    @Body({ schema: RevealRequest }) { key }: RevealRequest,
    @CurrentCaller() caller: Caller,
  ): Promise<RevealedSecret> {
    return this.config.reveal(context, key, caller);
  }

  @Get('config/:context/releases')
  @Reading()
  @ApiOperation({ summary: "List a context's revisions, newest first" })
  @AnswersPage(ReleaseSummary)
  listReleases(
    @Context() context: string,
    @Query({ schema: ReleaseQuery }) query: ReleaseQuery,
  ): Promise<Page<ReleaseSummary>> {
    return this.history.list(context, query);
  }

  @Get('config/:context/releases/:revision')
  @Reading()
  @ApiOperation({ summary: 'Read what a revision changed' })
  @ApiOkResponse({ standardSchema: Release })
  getRelease(@Context() context: string, @Param('revision', { schema: Revision }) revision: number): Promise<Release> {
    return this.history.get(context, revision);
  }
}
