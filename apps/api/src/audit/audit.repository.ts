import { Inject, Injectable } from '@nestjs/common';
import type { AuditDetail, AuditQuery, AuditRow, KeyChange, ReleaseQuery, Scope } from '@quorate/contract';
import { LessThan, type SelectQueryBuilder } from 'typeorm';
import { Database } from '../database/database';
import { insertMissing, pageOfRows, selecting } from '../database/queries';
import type { Page } from '../http/paging';
import { TREE_ID } from '../platform/bootstrap';
import { applyChanges, changesBetween, detailOf, printable, type AuditRecord } from './audit-record';
import { scopeOfRow, withinScopes } from './audit-scope';
import { AuditChangesEntity, AuditEntity, ConfigCheckpointEntity } from './audit.entities';

const ROW_FIELDS = [
  ...['id', 'time', 'actor', 'token', 'clientAddress', 'action', 'target'],
  ...['revision', 'comment', 'summary', 'changeCount'],
];

@Injectable()
export class AuditRepository {
  constructor(
    private readonly database: Database,
    @Inject(TREE_ID) private readonly treeId: string,
  ) {}

  /** Stores records in their order. One that is already there is skipped, so a crash or a second copy may repeat this. */
  async append(records: AuditRecord[]): Promise<void> {
    let batch: AuditDetail[] = [];
    for (const record of records) {
      if (!record.entries) {
        batch.push(detailOf(record, record.changes ?? []));
        continue;
      }
      await this.insert(batch);
      batch = [];
      await this.appendOutsideEdit(record, record.entries, record.revision ?? 0);
    }
    await this.insert(batch);
  }

  list(query: AuditQuery, scopes: readonly Scope[]): Promise<Page<AuditRow>> {
    const rows = this.rows();
    const visible = withinScopes(scopes);
    if (visible) rows.andWhere(visible);
    for (const field of ['actor', 'action', 'target'] as const) {
      if (query[field] !== undefined) rows.andWhere(`audit.${field} = :${field}`, { [field]: query[field] });
    }
    if (query.since) rows.andWhere('audit.time >= :since', { since: new Date(query.since).toISOString() });
    if (query.until) rows.andWhere('audit.time < :until', { until: new Date(query.until).toISOString() });
    return pageOfRows(this.database, rows, ROW_FIELDS, query, [...new Set([query.sort, 'time', 'sequence'])], 'actor');
  }

  listRevisions(context: string, query: ReleaseQuery): Promise<Page<AuditRow>> {
    return pageOfRows(this.database, this.revisionsOf(context).andWhere('audit.revision > 0'), ROW_FIELDS, query, [
      'revision',
      'sequence',
    ]);
  }

  find(id: string): Promise<AuditDetail | undefined> {
    return this.withChanges(this.rows().where({ id }));
  }

  /** An ensemble that was restored from a backup counts some revisions again. The later one is the true one. */
  findRevision(context: string, revision: number): Promise<AuditDetail | undefined> {
    return this.withChanges(this.revisionsOf(context).andWhere({ revision }).orderBy('audit.sequence', 'DESC'));
  }

  private rows(): SelectQueryBuilder<AuditEntity> {
    return this.database.source.createQueryBuilder(AuditEntity, 'audit');
  }

  private revisionsOf(context: string): SelectQueryBuilder<AuditEntity> {
    return this.rows().where({ treeId: this.treeId, target: context });
  }

  private async withChanges(rows: SelectQueryBuilder<AuditEntity>): Promise<AuditDetail | undefined> {
    const row = await selecting(rows, ROW_FIELDS).getRawOne<AuditRow>();
    if (!row) return undefined;
    const stored = await this.database.source.manager.findOneBy(AuditChangesEntity, { id: row.id });
    return { ...row, changes: stored ? (JSON.parse(stored.changes) as KeyChange[]) : [] };
  }

  /** The changes go in first, so that a row is never seen without them. */
  private async insert(details: AuditDetail[]): Promise<void> {
    await insertMissing(
      this.database.source,
      AuditChangesEntity,
      details
        .filter(({ changes }) => changes.length > 0)
        .map(({ id, changes }) => ({ id, changes: JSON.stringify(changes) })),
    );
    await insertMissing(
      this.database.source,
      AuditEntity,
      details.map(({ changes, ...row }) => {
        const texts = [row.actor, row.action, row.target, row.comment, row.summary, ...changes.map(({ key }) => key)];
        return {
          ...row,
          ...scopeOfRow(row),
          treeId: this.treeId,
          search: texts.map((text) => printable(text ?? '').toLowerCase()).join('\n'),
        };
      }),
    );
  }

  private async appendOutsideEdit(record: AuditRecord, entries: [string, string][], revision: number): Promise<void> {
    const before = await this.valuesBefore(record.target, revision);
    await this.insert([detailOf(record, changesBetween(before, new Map(entries)))]);
    const checkpoint = { treeId: this.treeId, context: record.target, revision, entries: JSON.stringify(entries) };
    await this.database.source.manager.upsert(ConfigCheckpointEntity, checkpoint, ['treeId', 'context']);
  }

  private async valuesBefore(context: string, revision: number): Promise<Map<string, string>> {
    const checkpoint = await this.database.source.manager.findOneBy(ConfigCheckpointEntity, {
      treeId: this.treeId,
      context,
      revision: LessThan(revision),
    });
    const later = await this.revisionsOf(context)
      .innerJoin(AuditChangesEntity, 'body', 'body.id = audit.id')
      .select('body.changes', 'changes')
      .andWhere('audit.revision > :from AND audit.revision < :revision', { from: checkpoint?.revision ?? 0, revision })
      .orderBy('audit.revision')
      .getRawMany<{ changes: string }>();
    const values = new Map(JSON.parse(checkpoint?.entries ?? '[]') as [string, string][]);
    for (const { changes } of later) applyChanges(values, JSON.parse(changes) as KeyChange[]);
    return values;
  }
}
