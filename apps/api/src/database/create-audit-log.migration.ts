import { randomUUID } from 'node:crypto';
import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateAuditLog implements MigrationInterface {
  /** TypeORM orders migrations by the timestamp that ends their name. */
  readonly name = 'CreateAuditLog1799107200000';

  async up(runner: QueryRunner): Promise<void> {
    const isPostgres = runner.dataSource.options.type === 'postgres';
    const counter = isPostgres ? 'bigint GENERATED ALWAYS AS IDENTITY' : 'integer';
    for (const statement of [
      `CREATE TABLE database_identity (id text PRIMARY KEY, moved_to text)`,
      `INSERT INTO database_identity (id) VALUES ('${randomUUID()}')`,
      `CREATE TABLE audit (
         sequence ${counter} PRIMARY KEY,
         id text NOT NULL UNIQUE,
         tree_id text NOT NULL,
         time text NOT NULL,
         actor text,
         token text,
         client_address text,
         action text NOT NULL,
         target text NOT NULL,
         app text,
         profile text,
         revision integer,
         comment text,
         summary text NOT NULL,
         change_count integer NOT NULL,
         search text NOT NULL)`,
      `CREATE INDEX audit_by_time ON audit (time, sequence)`,
      `CREATE INDEX audit_by_actor ON audit (actor ${isPostgres ? 'NULLS FIRST' : ''}, time, sequence)`,
      `CREATE INDEX audit_by_action ON audit (action, time, sequence)`,
      `CREATE INDEX audit_by_target ON audit (target, time, sequence)`,
      `CREATE INDEX audit_by_app ON audit (app, time, sequence)`,
      `CREATE INDEX audit_by_revision ON audit (tree_id, target, revision, sequence)`,
      `CREATE TABLE audit_changes (id text PRIMARY KEY, changes text NOT NULL, secrets text)`,
      `CREATE TABLE config_checkpoint (
         tree_id text NOT NULL,
         context text NOT NULL,
         revision integer NOT NULL,
         snapshot text NOT NULL,
         PRIMARY KEY (tree_id, context))`,
    ]) {
      await runner.query(statement);
    }
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const table of ['config_checkpoint', 'audit_changes', 'audit', 'database_identity']) {
      await runner.query(`DROP TABLE ${table}`);
    }
  }
}
