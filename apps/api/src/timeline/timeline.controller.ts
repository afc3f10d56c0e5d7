import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Chart, ChartQuery, TimelineEvent, TimelineQuery } from '@quorate/contract';
import { Allow } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { TimelineService } from './timeline.service';

@Controller('timeline')
@Allow('services:read')
export class TimelineController {
  constructor(private readonly timeline: TimelineService) {}

  @Get()
  @ApiOperation({ summary: 'List joins, departures and changes of status with their causes, newest first' })
  @AnswersPage(TimelineEvent)
  list(@Query({ schema: TimelineQuery }) query: TimelineQuery): Promise<Page<TimelineEvent>> {
    return this.timeline.list(query);
  }

  @Get('chart')
  @ApiOperation({ summary: 'Count instances by status, and events, over time' })
  @ApiOkResponse({ standardSchema: Chart })
  chart(@Query({ schema: ChartQuery }) query: ChartQuery): Promise<Chart> {
    return this.timeline.chart(query);
  }
}
