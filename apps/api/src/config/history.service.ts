import { Injectable } from '@nestjs/common';
import type { AuditDetail, AuditRow, Release, ReleaseQuery, ReleaseSummary } from '@quorate/contract';
import { withEdits, type ConfigLayer } from '@quorate/sdk';
import { AuditService } from '../audit/audit.service';
import { ApiProblem } from '../http/api-problem';
import type { Page } from '../http/paging';
import type { ContextView } from './context-cache';

/** A context's past revisions, from the audit log. */
@Injectable()
export class HistoryService {
  constructor(private readonly audit: AuditService) {}

  async list(context: string, query: ReleaseQuery): Promise<Page<ReleaseSummary>> {
    const { items, total } = await this.audit.listRevisions(context, query);
    return { items: items.map(summaryOf), total };
  }

  async get(context: string, revision: number): Promise<Release> {
    const row = await this.audit.findRevision(context, revision);
    if (!row) throw noRevision(context, revision);
    return releaseOf(row);
  }

  /** What the context held then, in the clear. It undoes the later revisions, so only those must be in the database. */
  async valuesAt({ name, head, stored }: ContextView, revision: number): Promise<ConfigLayer> {
    if (revision > head.revision) throw noRevision(name, revision);
    if (revision === head.revision) return stored;
    if (revision === 0) return { ...stored, values: new Map(), secretKeys: new Set() };
    const later = await this.audit.changesOfRevisions(name, revision, head.revision);
    if (later.length < head.revision - revision) {
      throw new ApiProblem('not-found', `This database lacks some of the revisions of ${name} since ${revision}.`);
    }
    const undoing = later.reverse().flat();
    return withEdits(
      stored,
      undoing.map(({ key, before, wasSecret }) => ({ key, value: before, secret: wasSecret })),
    );
  }
}

function noRevision(context: string, revision: number): ApiProblem {
  return new ApiProblem('not-found', `${context} has no revision ${revision}.`);
}

function summaryOf({ id, target, revision, time, actor, comment, summary, changeCount }: AuditRow): ReleaseSummary {
  return { id, context: target, revision: revision ?? 0, time, author: actor, comment, summary, changeCount };
}

export function releaseOf(row: AuditDetail): Release {
  return { ...summaryOf(row), changes: row.changes };
}
