import { Inject, Injectable } from '@nestjs/common';
import type { AuditDetail, AuditRow, KeyChange, ReleaseQuery } from '@quorate/contract';
import { type SelectQueryBuilder } from 'typeorm';
import { Database } from '../database/database';
import { insertMissing, pageOfRows, selecting } from '../database/queries';
import type { Page } from '../http/paging';
import { TREE_ID } from '../platform/bootstrap';
import { detailOf, printable, type AuditRecord } from './audit-record';
import { scopeOfRow } from './audit-scope';
import { AuditChangesEntity, AuditEntity } from './audit.entities';
import { ConfigHistory } from './config-history';

const ROW_FIELDS = [
  ...['id', 'time', 'actor', 'token', 'clientAddress', 'action', 'target'],
  ...['revision', 'comment', 'summary', 'changeCount'],
];

@Injectable()
export class AuditRepository {
  constructor(
    private readonly database: Database,
    private readonly history: ConfigHistory,
    @Inject(TREE_ID) private readonly treeId: string,
  ) {}

  /** Stores records in their order. One that is already there is skipped, so a crash or a second copy may repeat this. */
  async append(records: AuditRecord[]): Promise<void> {
    const batch: AuditRecord[] = [];
    const flush = (): Promise<void> => this.insert(batch.splice(0));
    for (let record of records) {
      const { target, revision, snapshot } = record;
      if (snapshot !== undefined) {
        await flush();
        record = { ...record, ...(await this.history.outsideEdit(target, revision!, snapshot)) };
      }
      const newSecrets =
        revision === null ? [] : (record.changes ?? []).filter((change) => change.isSecret && !change.wasSecret);
      if (newSecrets.length > 0) {
        await flush();
        await this.history.conceal(target, new Set(newSecrets.map(({ key }) => key)));
      }
      batch.push(record);
    }
    await flush();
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
  private async insert(records: AuditRecord[]): Promise<void> {
    await insertMissing(
      this.database.source,
      AuditChangesEntity,
      records
        .filter(({ changes = [] }) => changes.length > 0)
        .map(({ id, changes, secrets = null }) => ({ id, changes: JSON.stringify(changes), secrets })),
    );
    await insertMissing(
      this.database.source,
      AuditEntity,
      records.map((record) => {
        const { changes, ...row } = detailOf(record, record.changes ?? []);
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
}
