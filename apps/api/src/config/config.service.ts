import { Injectable } from '@nestjs/common';
import type {
  AuditDetail,
  AuditRow,
  ConfigContext,
  ConfigContextQuery,
  ConfigValues,
  Release,
  ReleaseQuery,
  ReleaseRequest,
  ReleaseSummary,
} from '@quorate/contract';
import { CONFIG_ROOT, SHARED_APP, splitContext } from '@quorate/sdk';
import { AuditService } from '../audit/audit.service';
import type { Caller } from '../auth/access';
import { LiveEvents } from '../events/live-events';
import { ApiProblem } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { EnsembleLink } from '../platform/ensemble-link';
import { ContextCache, type ContextView } from './context-cache';
import { Publisher } from './publisher';
import { RevisionWriter } from './revision-writer';

@Injectable()
export class ConfigService {
  constructor(
    private readonly link: EnsembleLink,
    private readonly cache: ContextCache,
    private readonly writer: RevisionWriter,
    private readonly publisher: Publisher,
    private readonly audit: AuditService,
    events: LiveEvents,
  ) {
    cache.onChange((context) => events.changed('config', context));
  }

  /** Without those that an ACL hides from the API, and without the shared one until it has been used. */
  async contexts(): Promise<ConfigContext[]> {
    await this.link.run(() => this.cache.sync());
    const hidden = new Set([...this.cache.denied].map((path) => path.slice(CONFIG_ROOT.length + 1).split('/')[0]));
    return this.cache
      .names()
      .filter((name) => !hidden.has(name))
      .map((name) => describe(this.cache.view(name)))
      .filter(({ context, revision, keyCount }) => context !== SHARED_APP || revision + keyCount > 0);
  }

  async list(query: ConfigContextQuery): Promise<Page<ConfigContext>> {
    return pageOf(await this.contexts(), query, ({ context }) => [context]);
  }

  async get(context: string): Promise<ConfigValues> {
    const view = await this.link.run(() => this.writer.current(context));
    if (view.state.nodes.size === 0) {
      throw new ApiProblem('not-found', `There is no context ${context}. A release with baseRevision 0 creates it.`);
    }
    const { values } = view.state;
    const entries = [...values.keys()].sort().map((key) => [key, values.get(key)]);
    return { ...describe(view), values: Object.fromEntries(entries) as Record<string, string> };
  }

  async publish(context: string, request: ReleaseRequest, caller: Caller): Promise<Release> {
    return releaseOf(await this.publisher.publish(context, request, caller));
  }

  async listReleases(context: string, query: ReleaseQuery): Promise<Page<ReleaseSummary>> {
    const { items, total } = await this.audit.listRevisions(context, query);
    return { items: items.map(summaryOf), total };
  }

  async getRelease(context: string, revision: number): Promise<Release> {
    const row = await this.audit.findRevision(context, revision);
    if (!row) throw new ApiProblem('not-found', `${context} has no revision ${revision}.`);
    return releaseOf(row);
  }
}

function describe({ name, state, head, updatedAt }: ContextView): ConfigContext {
  return {
    id: name,
    context: name,
    ...splitContext(name),
    revision: head.revision,
    keyCount: state.values.size,
    updatedAt: new Date(updatedAt).toISOString(),
  };
}

function summaryOf({ id, target, revision, time, actor, comment, summary, changeCount }: AuditRow): ReleaseSummary {
  return { id, context: target, revision: revision ?? 0, time, author: actor, comment, summary, changeCount };
}

function releaseOf(row: AuditDetail): Release {
  return { ...summaryOf(row), changes: row.changes };
}
