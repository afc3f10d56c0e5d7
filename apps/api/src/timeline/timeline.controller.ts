import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Chart, ChartQuery, TimelineEvent, TimelineQuery } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { TimelineService } from './timeline.service';

@Controller('timeline')
@Allow('services:read', 'handler')
export class TimelineController {
  constructor(private readonly timeline: TimelineService) {}

  @Get()
  @ApiOperation({ summary: 'List joins, departures and changes of status with their causes, newest first' })
  @AnswersPage(TimelineEvent)
  list(
    @CurrentCaller() caller: Caller,
    @Query({ schema: TimelineQuery }) query: TimelineQuery,
  ): Promise<Page<TimelineEvent>> {
    return this.timeline.list(caller, query);
  }

  @Get('chart')
  @ApiOperation({ summary: 'Count instances by status, and events, over time' })
  @ApiOkResponse({ standardSchema: Chart })
  chart(@CurrentCaller() caller: Caller, @Query({ schema: ChartQuery }) query: ChartQuery): Promise<Chart> {
    return this.timeline.chart(caller, query);
  }
}
