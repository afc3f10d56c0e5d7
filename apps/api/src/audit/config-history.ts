import { Inject, Injectable } from '@nestjs/common';
import type { KeyChange } from '@quorate/contract';
import { editOf, withEdits, type ContextChange } from '@quorate/sdk';
import { LessThan, type SelectQueryBuilder } from 'typeorm';
import { Database } from '../database/database';
import { TREE_ID } from '../platform/bootstrap';
import { Vault } from '../platform/vault';
import { AuditChangesEntity, AuditEntity, ConfigCheckpointEntity } from './audit.entities';
import {
  changesBetweenValues,
  openChanges,
  openSnapshot,
  sealChanges,
  type SealedChanges,
  type Values,
} from './secret-changes';

const BATCH_ROWS = 200;
const NO_VALUES: Values = { values: new Map(), secretKeys: new Set() };

/** Reads the audit log as the history of each context's values, secret ones included. */
@Injectable()
export class ConfigHistory {
  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    @Inject(TREE_ID) private readonly treeId: string,
  ) {}

  /** The changes of each revision that it has above `from` and up to `to`, oldest first. */
  async changesOfRevisions(context: string, from: number, to: number): Promise<ContextChange[][]> {
    const rows = await this.bodiesOf(context)
      .addSelect('audit.revision', 'revision')
      .andWhere('audit.revision > :from AND audit.revision <= :to', { from, to })
      .orderBy('audit.revision')
      .addOrderBy('audit.sequence')
      .getRawMany<AuditChangesEntity & { revision: number }>();
    // An ensemble that was restored from a backup counts some revisions again. The later one is the true one.
    return Array.from(new Map(rows.map((row) => [row.revision, row])).values(), (row) => this.open(row));
  }

  /** What an outside edit changed, from all that the context held after it. */
  async outsideEdit(context: string, revision: number, snapshot: string): Promise<SealedChanges> {
    const { manager } = this.database.source;
    const { treeId, vault } = this;
    const checkpoint = await manager.findOneBy(ConfigCheckpointEntity, {
      treeId,
      context,
      revision: LessThan(revision),
    });
    const start = checkpoint ? openSnapshot(checkpoint.snapshot, vault) : NO_VALUES;
    const since = await this.changesOfRevisions(context, checkpoint?.revision ?? 0, revision - 1);
    const before = withEdits({ context, revision, ...start }, since.flat().map(editOf));
    await manager.upsert(ConfigCheckpointEntity, { treeId, context, revision, snapshot }, ['treeId', 'context']);
    return sealChanges(changesBetweenValues(before, openSnapshot(snapshot, vault)), vault);
  }

  /** Masks and encrypts the values that these keys had before they became secret. */
  async conceal(context: string, keys: ReadonlySet<string>): Promise<void> {
    const concealed = (change: ContextChange): ContextChange =>
      keys.has(change.key) ? { ...change, wasSecret: change.before !== null, isSecret: change.after !== null } : change;
    for (let after = 0, more = true; more;) {
      const rows = await this.bodiesOf(context)
        .addSelect('audit.sequence', 'sequence')
        .andWhere("audit.sequence > :after AND audit.action LIKE 'config.%' AND audit.action <> 'config.schema'", {
          after,
        })
        .orderBy('audit.sequence')
        .limit(BATCH_ROWS)
        .getRawMany<AuditChangesEntity & { sequence: number }>();
      for (const row of rows) {
        const opened = this.open(row);
        if (!opened.some(({ key }) => keys.has(key))) continue;
        const { changes, secrets } = sealChanges(opened.map(concealed), this.vault);
        await this.database.source.manager.update(AuditChangesEntity, row.id, {
          changes: JSON.stringify(changes),
          secrets,
        });
      }
      more = rows.length === BATCH_ROWS;
      after = rows.at(-1)?.sequence ?? after;
    }
  }

  private bodiesOf(context: string): SelectQueryBuilder<AuditEntity> {
    return this.database.source
      .createQueryBuilder(AuditEntity, 'audit')
      .leftJoin(AuditChangesEntity, 'body', 'body.id = audit.id')
      .select('audit.id', 'id')
      .addSelect('body.changes', 'changes')
      .addSelect('body.secrets', 'secrets')
      .where({ treeId: this.treeId, target: context });
  }

  /** A row that changed no key has no body. */
  private open({ changes, secrets }: { changes: string | null; secrets: string | null }): ContextChange[] {
    return openChanges({ changes: JSON.parse(changes ?? '[]') as KeyChange[], secrets }, this.vault);
  }
}
