import { Body, Controller, Get, HttpCode, Param, Post, Query } from '@nestjs/common';
import { ApiCreatedResponse, ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import {
  ChangeSetResult,
  Proposal,
  ProposalQuery,
  ProposalSummary,
  Verdict,
  type ChangeSetRequest,
} from '@quorate/contract';
import { Allow, CurrentCaller, type Caller } from '../auth/access';
import { AnswersPage, type Page } from '../http/paging';
import { ValidChangeSet } from '../releases/change-input';
import { ProposalsService } from './proposals.service';

@Controller('proposals')
export class ProposalsController {
  constructor(private readonly proposals: ProposalsService) {}

  @Get()
  @Allow('config:read', 'handler')
  @ApiOperation({ summary: 'List the changes that wait for approval' })
  @AnswersPage(ProposalSummary)
  list(
    @Query({ schema: ProposalQuery }) query: ProposalQuery,
    @CurrentCaller() caller: Caller,
  ): Promise<Page<ProposalSummary>> {
    return this.proposals.list(query, caller);
  }

  @Post()
  @Allow('config:publish', 'handler')
  @ApiOperation({ summary: 'Propose a change set, for a second person to approve' })
  @ApiCreatedResponse({ standardSchema: Proposal })
  propose(
    @Body({ schema: ValidChangeSet }) request: ChangeSetRequest,
    @CurrentCaller() caller: Caller,
  ): Promise<Proposal> {
    return this.proposals.propose(request, caller);
  }

  @Get(':id')
  @Allow('config:read', 'handler')
  @ApiOperation({ summary: 'Read a proposal, with its diffs' })
  @ApiOkResponse({ standardSchema: Proposal })
  get(@Param('id') id: string, @CurrentCaller() caller: Caller): Promise<Proposal> {
    return this.proposals.get(id, caller);
  }

  @Post(':id/approve')
  @Allow('config:approve', 'handler')
  @ApiOperation({ summary: "Approve someone else's proposal, which publishes it" })
  @ApiCreatedResponse({ standardSchema: ChangeSetResult })
  approve(
    @Param('id') id: string,
    @Body({ schema: Verdict }) verdict: Verdict,
    @CurrentCaller() caller: Caller,
  ): Promise<ChangeSetResult> {
    return this.proposals.approve(id, verdict, caller);
  }

  @Post(':id/reject')
  @HttpCode(204)
  @Allow('config:publish', 'handler')
  @ApiOperation({ summary: 'Turn a proposal down as an approver, or withdraw your own' })
  reject(
    @Param('id') id: string,
    @Body({ schema: Verdict }) verdict: Verdict,
    @CurrentCaller() caller: Caller,
  ): Promise<void> {
    return this.proposals.reject(id, verdict, caller);
  }
}
