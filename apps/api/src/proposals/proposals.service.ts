import { Injectable } from '@nestjs/common';
import type { WriteOp } from '@quorate/client';
import type {
  ChangeSetRequest,
  ChangeSetResult,
  Permission,
  Proposal,
  ProposalQuery,
  ProposalSummary,
  Verdict,
} from '@quorate/contract';
import { splitContext } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { recordOf, type AuditEntry, type AuditRecord } from '../audit/audit-record';
import type { Caller } from '../auth/access';
import { ConfigService } from '../config/config.service';
import { ContextCache } from '../config/context-cache';
import { DraftsService } from '../drafts/drafts.service';
import { ApiProblem } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { assertOpenToChange, diffOf, type Change } from '../releases/change';
import { Publisher } from '../releases/publisher';
import { ReleasePlanner } from '../releases/release-planner';
import { ReleasesService } from '../releases/releases.service';
import { ProposalStore, type StoredProposal } from './proposal-store';

/** Changes that wait for a second person. This is the only way into a protected context. */
@Injectable()
export class ProposalsService {
  constructor(
    private readonly store: ProposalStore,
    private readonly config: ConfigService,
    private readonly cache: ContextCache,
    private readonly drafts: DraftsService,
    private readonly releases: ReleasesService,
    private readonly planner: ReleasePlanner,
    private readonly publisher: Publisher,
  ) {}

  async list(query: ProposalQuery, caller: Caller): Promise<Page<ProposalSummary>> {
    const wanted = (await this.store.all()).filter(
      (proposal) =>
        contextsOf(proposal).every((context) => caller.may('config:read', splitContext(context))) &&
        (query.context === undefined || contextsOf(proposal).includes(query.context)),
    );
    await this.config.current(...new Set(wanted.flatMap(contextsOf)));
    const summaries = wanted.map((proposal) => this.summaryOf(proposal));
    return pageOf(summaries, query, ({ author, comment, contexts }) => [author, comment, ...contexts]);
  }

  async get(id: string, caller: Caller): Promise<Proposal> {
    const proposal = await this.find(id, caller, 'config:read');
    await this.config.current(...contextsOf(proposal));
    return this.describe(proposal);
  }

  async propose(request: ChangeSetRequest, caller: Caller): Promise<Proposal> {
    const pending = await this.releases.resolve(request, caller);
    if (pending.length === 0) throw ApiProblem.invalid([{ field: 'releases', message: 'change nothing' }]);
    const { comment = null, canary = null } = request;
    // What could not be published is refused now, and not to its approver.
    this.planner.plan(pending, { origin: caller.origin, canary });
    const proposal: StoredProposal = {
      ...{ id: randomUUID(), origin: { ...caller.origin, actor: caller.username }, time: new Date().toISOString() },
      ...{ comment: comment?.trim() || null, canary },
      changes: pending.map((change) => ({ ...diffOf(change), changes: change.changes, draft: change.draft })),
    };
    const entry = {
      action: 'config.propose',
      summary: 'Proposed a change',
      comment: proposal.comment ?? undefined,
    } as const;
    await this.commit(proposal, caller, entry, () => this.store.creation(proposal));
    return this.describe(proposal);
  }

  async approve(id: string, { comment }: Verdict, caller: Caller): Promise<ChangeSetResult> {
    const proposal = await this.find(id, caller, 'config:approve');
    const { origin, changes, canary } = proposal;
    if (origin.actor === caller.username) {
      throw new ApiProblem('forbidden', 'You made this proposal, so someone else must approve it.');
    }
    return this.publisher.publish(contextsOf(proposal), async (views) => {
      await this.find(id, caller, 'config:approve');
      const stale = changes.find((change, at) => views[at].head.revision !== change.baseRevision);
      if (stale) {
        throw new ApiProblem(
          'conflict',
          `${stale.context} has changed since this was proposed. Its author must propose it again.`,
        );
      }
      views.forEach(assertOpenToChange);
      const pending = await Promise.all(
        changes.map(async (change, at) => ({
          ...change,
          base: views[at],
          ops: await this.draftRemoval(change, origin.actor),
        })),
      );
      const remark = `approved by ${caller.username}`;
      const plan = this.planner.plan(pending, { origin, comment: proposal.comment, canary, remark });
      const entry = { action: 'config.approve', summary: `Approved the proposal of ${origin.actor}`, comment } as const;
      const records = [...recordsOf(proposal, caller, entry), ...plan.records];
      return { ...plan, ops: [this.store.removal(proposal), ...plan.ops], records };
    });
  }

  /** Its author's draft stays, to be changed and proposed again. */
  async reject(id: string, { comment }: Verdict, caller: Caller): Promise<void> {
    const proposal = await this.find(id, caller, 'config:publish');
    const isAuthor = proposal.origin.actor === caller.username;
    const summary = isAuthor ? 'Withdrew a proposal' : `Turned down the proposal of ${proposal.origin.actor}`;
    await this.commit(proposal, caller, { action: 'config.reject', summary, comment }, async () =>
      this.store.removal(await this.find(id, caller, isAuthor ? 'config:publish' : 'config:approve')),
    );
  }

  private commit(
    proposal: StoredProposal,
    caller: Caller,
    entry: AuditEntry,
    op: () => WriteOp | Promise<WriteOp>,
  ): Promise<void> {
    return this.publisher.publish(contextsOf(proposal), async (views) => ({
      steps: views.map((base) => ({ base })),
      ops: [await op()],
      records: recordsOf(proposal, caller, entry),
      result: undefined,
    }));
  }

  private async draftRemoval({ context, draft }: Change, author: string): Promise<WriteOp[]> {
    return draft === undefined ? [] : this.drafts.removalOf(context, draft, author);
  }

  private async find(id: string, caller: Caller, permission: Permission): Promise<StoredProposal> {
    const proposal = (await this.store.all()).find((candidate) => candidate.id === id);
    if (!proposal) throw new ApiProblem('not-found', 'There is no such proposal. It may have been decided already.');
    for (const context of contextsOf(proposal)) caller.require(permission, splitContext(context));
    return proposal;
  }

  private describe(proposal: StoredProposal): Proposal {
    return { ...this.summaryOf(proposal), diffs: proposal.changes.map(diffOf) };
  }

  private summaryOf(proposal: StoredProposal): ProposalSummary {
    const { id, origin, time, comment, canary, changes } = proposal;
    return {
      ...{ id, author: origin.actor, time, comment, canary, contexts: contextsOf(proposal) },
      changeCount: changes.reduce((sum, change) => sum + change.changes.length, 0),
      stale: changes.some(({ context, baseRevision }) => this.cache.view(context).head.revision !== baseRevision),
    };
  }
}

function contextsOf({ changes }: StoredProposal): string[] {
  return changes.map(({ context }) => context);
}

/** One for each context, whose readers may not be those of the others. */
function recordsOf({ changes }: StoredProposal, { origin }: Caller, entry: AuditEntry): AuditRecord[] {
  return changes.map((change) => ({ ...recordOf(origin, change.context, entry), changes: diffOf(change).changes }));
}
