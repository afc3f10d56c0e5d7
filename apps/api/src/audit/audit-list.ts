import { Injectable } from '@nestjs/common';
import type { AuditDetail, AuditExportQuery, AuditQuery, AuditRow, KeyChange, Scope } from '@quorate/contract';
import { Database } from '../database/database';
import { likePattern } from '../database/queries';
import type { Page } from '../http/paging';

/** How far past the page a total is counted. To count a million rows takes longer than all else together. */
const COUNTED_AHEAD = 10_000;
/** So few rows are quicker read through than looked up in the search index. */
const FEW_ROWS = 10_000;
const TRIGRAM = 3;
const EXPORT_BATCH_ROWS = 250;

const COLUMNS = `audit.id, audit.time, audit.actor, audit.token, audit.client_address AS "clientAddress", audit.action,
  audit.target, audit.revision, audit.comment, audit.summary, audit.change_count AS "changeCount"`;

/** Part of a query. All that callers give travels as parameters. */
class Selection {
  constructor(
    readonly conditions: readonly string[] = ['1 = 1'],
    readonly parameters: Record<string, unknown> = {},
    readonly tables = 'audit',
  ) {}

  get sql(): string {
    return `FROM ${this.tables} WHERE ${this.conditions.join(' AND ')}`;
  }

  and(condition: string, parameters: Record<string, unknown>, tables = this.tables): Selection {
    return new Selection([...this.conditions, `(${condition})`], { ...this.parameters, ...parameters }, tables);
  }
}

/** Filters, searches and pages the audit log, by index whatever its size. */
@Injectable()
export class AuditList {
  constructor(private readonly database: Database) {}

  async page(query: AuditQuery, scopes: readonly Scope[]): Promise<Page<AuditRow>> {
    const { page, perPage, sort, order } = query;
    const filtered = filteredBy(query, scopes);
    const fromIndex = await this.throughSearchIndex(filtered, query.q);
    const rows = fromIndex ?? containing(filtered, query.q);
    // The two databases put nulls at opposite ends by default.
    const nulls = sort === 'actor' ? `NULLS ${order === 'asc' ? 'FIRST' : 'LAST'}` : '';
    const byTime = `audit.time ${order}, audit.sequence ${order}`;
    // The search index yields rows in their order of arrival, which is that of their times to within a request.
    const inTime = fromIndex ? `audit_search.rowid ${order}` : byTime;
    const ordering = sort === 'time' ? inTime : `audit.${sort} ${order} ${nulls}, ${byTime}`;

    const skipped = (page - 1) * perPage;
    const sql = `SELECT ${COLUMNS} ${rows.sql} ORDER BY ${ordering} LIMIT ${perPage} OFFSET ${skipped}`;
    const items = await this.database.scanSql<AuditRow>(sql, rows.parameters);
    if (items.length < perPage && (items.length > 0 || page === 1)) return { items, total: skipped + items.length };
    const limit = skipped + perPage + COUNTED_AHEAD;
    const total = await this.count(rows, limit);
    return { items, total, isPartial: total === limit };
  }

  /** Newest first, in batches. Rows that arrive meanwhile are left out. */
  async *batches(query: AuditExportQuery, scopes: readonly Scope[]): AsyncGenerator<AuditDetail[]> {
    const all = containing(filteredBy(query, scopes), query.q);
    for (let rest = all; ;) {
      const rows = await this.database.scanSql<AuditRow & { sequence: number; changes: string | null }>(
        `SELECT ${COLUMNS}, audit.sequence, (SELECT changes FROM audit_changes WHERE id = audit.id) AS changes
         ${rest.sql} ORDER BY audit.time DESC, audit.sequence DESC LIMIT ${EXPORT_BATCH_ROWS}`,
        rest.parameters,
      );
      yield rows.map((row) => ({ ...row, changes: JSON.parse(row.changes ?? '[]') as KeyChange[] }));
      if (rows.length < EXPORT_BATCH_ROWS) return;
      const { time, sequence } = rows[rows.length - 1];
      rest = all.and('(audit.time, audit.sequence) < (:time, :sequence)', { time, sequence });
    }
  }

  /** PostgreSQL's planner picks its trigram index by itself. SQLite's is a table, which CROSS JOIN puts first. */
  private async throughSearchIndex(filtered: Selection, q: string | undefined): Promise<Selection | undefined> {
    const wanted = q?.trim().toLowerCase() ?? '';
    if (this.database.kind !== 'sqlite' || [...wanted].length < TRIGRAM) return undefined;
    if ((await this.count(filtered, FEW_ROWS)) < FEW_ROWS) return undefined;
    const tables = 'audit_search CROSS JOIN audit ON audit.sequence = audit_search.rowid';
    return filtered.and('audit_search MATCH :phrase', { phrase: `"${wanted.replaceAll('"', '""')}"` }, tables);
  }

  private async count(rows: Selection, limit: number): Promise<number> {
    const sql = `SELECT COUNT(*) AS total FROM (SELECT 1 ${rows.sql} LIMIT ${limit}) counted`;
    return Number((await this.database.scanSql<{ total: unknown }>(sql, rows.parameters))[0].total);
  }
}

function filteredBy({ since, until, ...query }: AuditExportQuery, scopes: readonly Scope[]): Selection {
  let rows = within(scopes);
  for (const field of ['actor', 'action', 'target'] as const) {
    if (query[field] !== undefined) rows = rows.and(`audit.${field} = :${field}`, { [field]: query[field] });
  }
  if (since) rows = rows.and('audit.time >= :since', { since: new Date(since).toISOString() });
  if (until) rows = rows.and('audit.time < :until', { until: new Date(until).toISOString() });
  return rows;
}

function containing(rows: Selection, q: string | undefined): Selection {
  const pattern = likePattern(q);
  return pattern ? rows.and("audit.search LIKE :pattern ESCAPE '!'", { pattern }) : rows;
}

/** The contract's `covers`, in SQL. */
function within(scopes: readonly Scope[]): Selection {
  if (scopes.some(({ app, profile }) => app === null && profile === null)) return new Selection();
  const alternatives = scopes.map(({ app, profile }, index) => {
    const ofApp = app === null ? 'audit.app IS NOT NULL' : `audit.app = :app${index}`;
    return profile === null ? ofApp : `${ofApp} AND (audit.profile IS NULL OR audit.profile = :profile${index})`;
  });
  const parameters = scopes.flatMap(({ app, profile }, index) => [
    [`app${index}`, app] as const,
    [`profile${index}`, profile] as const,
  ]);
  return new Selection().and(alternatives.join(' OR ') || '1 = 0', Object.fromEntries(parameters));
}
