import { Body, Controller, Delete, Get, HttpCode, Param, Put, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { AppSchema, SchemaChange, SchemaQuery, SchemaSummary } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { ContextName } from '../config/config-input';
import { AnswersPage, type Page } from '../http/paging';
import { SchemasService } from './schemas.service';

const AppName = ContextName.refine((name) => !name.includes(','), 'must be an app: one schema serves all its profiles');
const App = (): ParameterDecorator => Param('app', { schema: AppName });

@Controller('schemas')
export class SchemasController {
  constructor(private readonly schemas: SchemasService) {}

  @Get()
  @Allow('config:read', 'handler')
  @ApiOperation({ summary: 'List the apps that have a JSON Schema' })
  @AnswersPage(SchemaSummary)
  list(
    @Query({ schema: SchemaQuery }) query: SchemaQuery,
    @CurrentCaller() caller: Caller,
  ): Promise<Page<SchemaSummary>> {
    return this.schemas.list(query, caller);
  }

  @Get(':app')
  @Allow('config:read', { app: 'app' })
  @ApiOperation({ summary: "Read an app's schema, and where its config breaks it" })
  @ApiOkResponse({ standardSchema: AppSchema })
  get(@App() app: string, @CurrentCaller() caller: Caller): Promise<AppSchema> {
    return this.schemas.get(app, caller);
  }

  @Put(':app')
  @Allow('config:admin', { app: 'app' })
  @ApiOperation({ summary: "Set the schema that an app's merged config must meet" })
  @ApiOkResponse({ standardSchema: AppSchema })
  set(
    @App() app: string,
    @Body({ schema: SchemaChange }) change: SchemaChange,
    @CurrentCaller() caller: Caller,
  ): Promise<AppSchema> {
    return this.schemas.set(app, change, caller);
  }

  @Delete(':app')
  @HttpCode(204)
  @Allow('config:admin', { app: 'app' })
  @ApiOperation({ summary: "Remove an app's schema" })
  remove(@App() app: string, @CurrentCaller() caller: Caller): Promise<void> {
    return this.schemas.remove(app, caller);
  }
}
