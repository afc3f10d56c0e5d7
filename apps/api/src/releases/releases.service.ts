import { Injectable } from '@nestjs/common';
import type { ChangeSetPreview, ChangeSetRequest, ChangeSetResult, Release, ReleaseRequest } from '@quorate/contract';
import { splitContext } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { ConfigService } from '../config/config.service';
import type { ContextView } from '../config/context-cache';
import { ApiProblem } from '../http/api-problem';
import { SchemaChecker } from '../schemas/schema-checker';
import { diffOf, hasEffect, type PendingChange } from './change';
import { ChangeResolver } from './change-resolver';
import { Publisher } from './publisher';
import { ReleasePlanner } from './release-planner';

/** Publishes on one person's word. Every route that can do so comes through here, and meets the protection. */
@Injectable()
export class ReleasesService {
  constructor(
    private readonly config: ConfigService,
    private readonly resolver: ChangeResolver,
    private readonly schemas: SchemaChecker,
    private readonly planner: ReleasePlanner,
    private readonly publisher: Publisher,
  ) {}

  /** It makes a revision even if the keys have those values already. */
  async release(context: string, request: ReleaseRequest, caller: Caller): Promise<Release> {
    const { releases } = await this.publisher.publish([context], async ([base]) => {
      const change = await this.resolver.resolve(base, request, caller);
      if (base.exists && base.head.revision > 0 && namesNothing(request)) {
        throw ApiProblem.invalid([{ field: 'set', message: 'names no key, and neither does "remove"' }]);
      }
      return this.planner.plan(unprotected([change]), { origin: caller.origin, comment: request.comment });
    });
    return releases[0];
  }

  publish(request: ChangeSetRequest, caller: Caller): Promise<ChangeSetResult> {
    const { comment, canary } = request;
    return this.publisher.publish(contextsOf(request, caller), async (views) => {
      const pending = await this.resolveOn(views, request, caller);
      return this.planner.plan(unprotected(pending), { origin: caller.origin, comment, canary });
    });
  }

  async preview(request: ChangeSetRequest, caller: Caller): Promise<ChangeSetPreview> {
    const pending = await this.resolve(request, caller);
    const needsApproval = pending.some(({ base }) => base.head.protected);
    return { diffs: pending.map(diffOf), problems: this.schemas.problemsAfter(pending), needsApproval };
  }

  /** What the request would change now. */
  async resolve(request: ChangeSetRequest, caller: Caller): Promise<PendingChange[]> {
    return this.resolveOn(await this.config.current(...contextsOf(request, caller)), request, caller);
  }

  private async resolveOn(
    views: ContextView[],
    { releases, canary }: ChangeSetRequest,
    caller: Caller,
  ): Promise<PendingChange[]> {
    const pending = await Promise.all(releases.map((release, at) => this.resolver.resolve(views[at], release, caller)));
    return canary ? pending : pending.filter(hasEffect);
  }
}

function contextsOf({ releases }: ChangeSetRequest, caller: Caller): string[] {
  for (const { context } of releases) caller.require('config:publish', splitContext(context));
  return releases.map(({ context }) => context);
}

function namesNothing({ set = {}, remove = [], secret = {}, ...request }: ReleaseRequest): boolean {
  const other = request.draft ?? request.restore ?? request.copy ?? request.delete ?? request.protected;
  return other === undefined && Object.keys({ ...set, ...secret }).length + remove.length === 0;
}

function unprotected(pending: PendingChange[]): PendingChange[] {
  const guarded = pending.find(({ base }) => base.head.protected);
  if (!guarded) return pending;
  throw new ApiProblem(
    'needs-approval',
    `${guarded.context} is protected. Propose this change, and have a second person approve it.`,
  );
}
