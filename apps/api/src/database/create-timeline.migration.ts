import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreateTimeline implements MigrationInterface {
  readonly name = 'CreateTimeline1799110800000';

  async up(runner: QueryRunner): Promise<void> {
    const counter = runner.dataSource.options.type === 'postgres' ? 'bigint GENERATED ALWAYS AS IDENTITY' : 'integer';
    for (const statement of [
      `CREATE TABLE timeline (
         sequence ${counter} PRIMARY KEY,
         id text NOT NULL UNIQUE,
         tree_id text NOT NULL,
         time bigint NOT NULL,
         service text NOT NULL,
         instance_id text NOT NULL,
         endpoint text,
         kind text NOT NULL,
         from_status text,
         to_status text,
         cause text NOT NULL,
         reason text,
         search text NOT NULL)`,
      `CREATE INDEX timeline_by_time ON timeline (tree_id, time, sequence)`,
      `CREATE INDEX timeline_by_service ON timeline (tree_id, service, time, sequence)`,
      `CREATE TABLE timeline_state (id text PRIMARY KEY, tree_id text NOT NULL, state text NOT NULL)`,
    ]) {
      await runner.query(statement);
    }
  }

  async down(runner: QueryRunner): Promise<void> {
    for (const table of ['timeline_state', 'timeline']) await runner.query(`DROP TABLE ${table}`);
  }
}
