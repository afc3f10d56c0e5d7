import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import {
  ConfigContext,
  ConfigContextQuery,
  ConfigValues,
  Release,
  ReleaseQuery,
  ReleaseSummary,
  type ReleaseRequest,
} from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { ContextName, Revision, ValidRelease } from './config-input';
import { ConfigService } from './config.service';

const Context = (): ParameterDecorator => Param('context', { schema: ContextName });

@Controller('config')
export class ConfigController {
  constructor(private readonly config: ConfigService) {}

  @Get()
  @Allow('config:read')
  @ApiOperation({ summary: 'List config contexts' })
  @AnswersPage(ConfigContext)
  list(@Query({ schema: ConfigContextQuery }) query: ConfigContextQuery): Promise<Page<ConfigContext>> {
    return this.config.list(query);
  }

  @Get(':context')
  @Allow('config:read')
  @ApiOperation({ summary: "Read a context's own keys" })
  @ApiOkResponse({ standardSchema: ConfigValues })
  get(@Context() context: string): Promise<ConfigValues> {
    return this.config.get(context);
  }

  @Post(':context/releases')
  @Allow('config:publish')
  @ApiOperation({ summary: 'Publish changes atomically; 409 if the base is stale' })
  @ApiCreatedResponse({ standardSchema: Release })
  publish(
    @Context() context: string,
    @Body({ schema: ValidRelease }) request: ReleaseRequest,
    @CurrentCaller() caller: Caller,
  ): Promise<Release> {
    return this.config.publish(context, request, caller);
  }

  @Get(':context/releases')
  @Allow('config:read')
  @ApiOperation({ summary: "List a context's revisions, newest first" })
  @AnswersPage(ReleaseSummary)
  listReleases(
    @Context() context: string,
    @Query({ schema: ReleaseQuery }) query: ReleaseQuery,
  ): Promise<Page<ReleaseSummary>> {
    return this.config.listReleases(context, query);
  }

  @Get(':context/releases/:revision')
  @Allow('config:read')
  @ApiOperation({ summary: 'Read what a revision changed' })
  @ApiOkResponse({ standardSchema: Release })
  getRelease(@Context() context: string, @Param('revision', { schema: Revision }) revision: number): Promise<Release> {
    return this.config.getRelease(context, revision);
  }
}
