import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Ensemble, Session, SessionQuery } from '@quorate/contract';
import { Allow } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { EnsembleService } from './ensemble.service';

@Controller()
@Allow('ensemble:read')
export class EnsembleController {
  constructor(private readonly ensemble: EnsembleService) {}

  @Get('ensemble')
  @ApiOperation({ summary: 'List the members, and tell who leads' })
  @ApiOkResponse({ standardSchema: Ensemble })
  describe(): Promise<Ensemble> {
    return this.ensemble.describe();
  }

  @Get('sessions')
  @ApiOperation({ summary: "List the ensemble's client sessions" })
  @AnswersPage(Session)
  listSessions(@Query({ schema: SessionQuery }) query: SessionQuery): Promise<Page<Session>> {
    return this.ensemble.listSessions(query);
  }
}
