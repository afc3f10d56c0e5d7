import { Controller, Get, Param, Query, StreamableFile } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiProduces } from '@nestjs/swagger';
import { AuditDetail, AuditExportQuery, AuditQuery, AuditRow, Line } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { AuditService } from './audit.service';

@Controller('audit')
@Allow('audit:read', 'handler')
export class AuditController {
  constructor(private readonly audit: AuditService) {}

  @Get()
  @ApiOperation({ summary: 'List audit rows, newest first' })
  @AnswersPage(AuditRow)
  list(@CurrentCaller() caller: Caller, @Query({ schema: AuditQuery }) query: AuditQuery): Promise<Page<AuditRow>> {
    return this.audit.list(caller, query);
  }

  @Get('export')
  @ApiOperation({ summary: 'Export audit rows as CSV, with a line for each changed key' })
  @ApiProduces('text/csv')
  async export(
    @CurrentCaller() caller: Caller,
    @Query({ schema: AuditExportQuery }) query: AuditExportQuery,
  ): Promise<StreamableFile> {
    const file = { type: 'text/csv; charset=utf-8', disposition: 'attachment; filename="audit.csv"' };
    return new StreamableFile(await this.audit.export(caller, query), file);
  }

  @Get(':id')
  @ApiOperation({ summary: 'Read an audit row, with each value before and after' })
  @ApiOkResponse({ standardSchema: AuditDetail })
  get(@CurrentCaller() caller: Caller, @Param('id', { schema: Line }) id: string): Promise<AuditDetail> {
    return this.audit.get(caller, id);
  }
}
