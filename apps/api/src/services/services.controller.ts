import { Controller, Get, Param, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Consumer, ConsumerQuery, Service, ServiceQuery } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { ServicesService } from './services.service';

@Controller('services')
@Allow('services:read', { app: 'name' })
export class ServicesController {
  constructor(private readonly services: ServicesService) {}

  @Get()
  @Allow('services:read', 'handler')
  @ApiOperation({ summary: 'List services, with their instances counted by status' })
  @AnswersPage(Service)
  list(@CurrentCaller() caller: Caller, @Query({ schema: ServiceQuery }) query: ServiceQuery): Promise<Page<Service>> {
    return this.services.list(caller, query);
  }

  @Get(':name')
  @ApiOperation({ summary: "Count a service's instances by status" })
  @ApiOkResponse({ standardSchema: Service })
  get(@Param('name') name: string): Promise<Service> {
    return this.services.get(name);
  }

  @Get(':name/consumers')
  @ApiOperation({ summary: "List a service's subscribers" })
  @AnswersPage(Consumer)
  listConsumers(
    @Param('name') name: string,
    @Query({ schema: ConsumerQuery }) query: ConsumerQuery,
  ): Promise<Page<Consumer>> {
    return this.services.listConsumers(name, query);
  }
}
