import { Body, Controller, Delete, Get, HttpCode, Patch, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Draft, DraftChange, DraftQuery, DraftSummary } from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { Context, newKeyProblem } from '../config/config-input';
import { AnswersPage, type Page } from '../http/paging';
import { DraftsService } from './drafts.service';

const ValidDraftChange = DraftChange.superRefine(({ edits = [] }, context) => {
  edits.forEach(({ key }, index) => {
    const problem = newKeyProblem(key);
    if (problem)
      context.addIssue({ code: 'custom', path: ['edits', index, 'key'], message: `is not valid: ${problem}` });
  });
});

@Controller('drafts')
export class DraftsController {
  constructor(private readonly drafts: DraftsService) {}

  @Get()
  @Allow('config:publish', 'handler')
  @ApiOperation({ summary: 'List your drafts' })
  @AnswersPage(DraftSummary)
  list(@Query({ schema: DraftQuery }) query: DraftQuery, @CurrentCaller() caller: Caller): Promise<Page<DraftSummary>> {
    return this.drafts.list(query, caller);
  }

  @Get(':context')
  @Allow('config:publish', { context: 'context' })
  @ApiOperation({ summary: 'Read your draft of a context, beside what is published' })
  @ApiOkResponse({ standardSchema: Draft })
  get(@Context() context: string, @CurrentCaller() { username }: Caller): Promise<Draft> {
    return this.drafts.get(context, username);
  }

  @Patch(':context')
  @Allow('config:publish', { context: 'context' })
  @ApiOperation({ summary: 'Change keys of your draft, or resolve its conflicts' })
  @ApiOkResponse({ standardSchema: Draft })
  change(
    @Context() context: string,
    @Body({ schema: ValidDraftChange }) change: DraftChange,
    @CurrentCaller() { username }: Caller,
  ): Promise<Draft> {
    return this.drafts.change(context, change, username);
  }

  @Delete(':context')
  @HttpCode(204)
  @Allow('config:publish', { context: 'context' })
  @ApiOperation({ summary: 'Discard your draft' })
  discard(@Context() context: string, @CurrentCaller() { username }: Caller): Promise<void> {
    return this.drafts.discard(context, username);
  }
}
