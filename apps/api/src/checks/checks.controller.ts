import { Body, Controller, Delete, Get, HttpCode, Param, Put } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Check, CheckSettings } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { Name } from '../services/names';
import { ChecksService } from './checks.service';

@Controller('services/:name/check')
@Allow('services:write', { app: 'name' })
export class ChecksController {
  constructor(private readonly checks: ChecksService) {}

  @Get()
  @Allow('services:read', { app: 'name' })
  @ApiOperation({ summary: "Read a service's health check" })
  @ApiOkResponse({ standardSchema: Check })
  get(@Param('name') name: string): Promise<Check> {
    return this.checks.get(name);
  }

  @Put()
  @ApiOperation({ summary: "Set a service's health check" })
  @ApiOkResponse({ standardSchema: Check })
  set(
    @CurrentCaller() caller: Caller,
    @Param('name', { schema: Name }) name: string,
    @Body({ schema: CheckSettings }) body: CheckSettings,
  ): Promise<Check> {
    return this.checks.set(caller, name, body);
  }

  @Delete()
  @HttpCode(204)
  @ApiOperation({ summary: "Remove a service's health check, and its verdicts" })
  remove(@CurrentCaller() caller: Caller, @Param('name', { schema: Name }) name: string): Promise<void> {
    return this.checks.remove(caller, name);
  }
}
