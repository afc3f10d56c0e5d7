import { Controller, Delete, Get, HttpCode, Inject, Param, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import {
  Ensemble,
  EnsembleSeries,
  SeriesQuery,
  Session,
  SessionDetail,
  SessionId,
  SessionQuery,
} from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { INSPECTOR, withLag, type Inspector } from './inspector';
import { Sampler } from './sampler';
import { SessionsService } from './sessions.service';

@Controller()
@Allow('ensemble:read')
export class EnsembleController {
  constructor(
    @Inject(INSPECTOR) private readonly inspector: Inspector,
    private readonly sampler: Sampler,
    private readonly sessions: SessionsService,
  ) {}

  @Get('ensemble')
  @ApiOperation({ summary: 'List the members, and tell who leads and who lags' })
  @ApiOkResponse({ standardSchema: Ensemble })
  async describe(): Promise<Ensemble> {
    return { engine: this.inspector.engine, members: withLag(await this.inspector.members()) };
  }

  @Get('ensemble/series')
  @ApiOperation({ summary: "Read the members' recent throughput, latency, sessions and watches, and the elections" })
  @ApiOkResponse({ standardSchema: EnsembleSeries })
  series(@Query({ schema: SeriesQuery }) query: SeriesQuery): EnsembleSeries {
    return this.sampler.series(query);
  }

  @Get('sessions')
  @ApiOperation({ summary: 'List the client sessions of all members' })
  @AnswersPage(Session)
  listSessions(@Query({ schema: SessionQuery }) query: SessionQuery): Promise<Page<Session>> {
    return this.sessions.list(query);
  }

  @Get('sessions/:id')
  @ApiOperation({ summary: 'Read a session, with its ephemeral nodes and watches' })
  @ApiOkResponse({ standardSchema: SessionDetail })
  getSession(@Param('id', { schema: SessionId }) id: string): Promise<SessionDetail> {
    return this.sessions.get(id);
  }

  @Delete('sessions/:id')
  @Allow('sessions:expire')
  @HttpCode(204)
  @ApiOperation({ summary: 'Expire a session, which deletes its ephemeral nodes' })
  expire(@CurrentCaller() caller: Caller, @Param('id', { schema: SessionId }) id: string): Promise<void> {
    return this.sessions.expire(caller, id);
  }
}
