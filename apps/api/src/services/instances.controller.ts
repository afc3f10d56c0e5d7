import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Put, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import {
  Instance,
  InstanceFields,
  InstanceMatch,
  InstanceQuery,
  InstanceSearch,
  NewInstance,
  Override,
  OverrideChange,
  OverrideQuery,
} from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { Name } from './names';
import { OverridesService } from './overrides.service';
import { PersistentInstances } from './persistent-instances.service';
import { ServicesService } from './services.service';

@Controller()
@Allow('services:read', { app: 'name' })
export class InstancesController {
  constructor(
    private readonly services: ServicesService,
    private readonly overrides: OverridesService,
    private readonly persistent: PersistentInstances,
  ) {}

  @Get('instances')
  @Allow('services:read', 'handler')
  @ApiOperation({ summary: 'Search the instances of all services' })
  @AnswersPage(InstanceMatch)
  search(
    @CurrentCaller() caller: Caller,
    @Query({ schema: InstanceSearch }) query: InstanceSearch,
  ): Promise<Page<InstanceMatch>> {
    return this.services.search(caller, query);
  }

  @Get('services/:name/instances')
  @ApiOperation({ summary: "List a service's instances" })
  @AnswersPage(Instance)
  list(@Param('name') name: string, @Query({ schema: InstanceQuery }) query: InstanceQuery): Promise<Page<Instance>> {
    return this.services.listInstances(name, query);
  }

  @Get('services/:name/instances/:id')
  @ApiOperation({ summary: 'Read an instance' })
  @ApiOkResponse({ standardSchema: Instance })
  get(@Param('name') name: string, @Param('id') id: string): Promise<Instance> {
    return this.services.getInstance(name, id);
  }

  @Post('services/:name/instances')
  @Allow('services:write', { app: 'name' })
  @ApiOperation({ summary: 'Add a persistent instance' })
  @ApiCreatedResponse({ standardSchema: Instance })
  add(
    @CurrentCaller() caller: Caller,
    @Param('name', { schema: Name }) name: string,
    @Body({ schema: NewInstance }) body: NewInstance,
  ): Promise<Instance> {
    return this.persistent.add(caller, name, body);
  }

  @Put('services/:name/instances/:id')
  @Allow('services:write', { app: 'name' })
  @ApiOperation({ summary: "Replace a persistent instance's address, port and metadata" })
  @ApiOkResponse({ standardSchema: Instance })
  edit(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Param('id') id: string,
    @Body({ schema: InstanceFields }) body: InstanceFields,
  ): Promise<Instance> {
    return this.persistent.edit(caller, name, id, body);
  }

  @Delete('services/:name/instances/:id')
  @Allow('services:write', { app: 'name' })
  @HttpCode(204)
  @ApiOperation({ summary: 'Remove a persistent instance' })
  remove(@CurrentCaller() caller: Caller, @Param('name') name: string, @Param('id') id: string): Promise<void> {
    return this.persistent.remove(caller, name, id);
  }

  @Get('services/:name/overrides')
  @ApiOperation({ summary: "List a service's drains and weights, also of instances that are not registered now" })
  @AnswersPage(Override)
  listOverrides(
    @Param('name') name: string,
    @Query({ schema: OverrideQuery }) query: OverrideQuery,
  ): Promise<Page<Override>> {
    return this.overrides.list(name, query);
  }

  @Patch('services/:name/overrides/:id')
  @Allow('services:write', { app: 'name' })
  @HttpCode(204)
  @ApiOperation({ summary: 'Drain an instance, lift its drain, or set its weight' })
  override(
    @CurrentCaller() caller: Caller,
    @Param('name') name: string,
    @Param('id') id: string,
    @Body({ schema: OverrideChange }) body: OverrideChange,
  ): Promise<void> {
    return this.overrides.change(caller, name, id, body);
  }
}
