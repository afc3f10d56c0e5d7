import type { MigrationInterface, QueryRunner } from 'typeorm';

const PAIRS = [
  ['actor', 'action'],
  ['target', 'action'],
  ['target', 'actor'],
];

/** Indexes for two filters at once, and for the search. Both databases find any part of a word by its trigrams. */
export class IndexAuditLog implements MigrationInterface {
  readonly name = 'IndexAuditLog1799114400000';

  async up(runner: QueryRunner): Promise<void> {
    const searchIndex =
      runner.dataSource.options.type === 'postgres'
        ? [
            // A server without pg_trgm, or a role that may not add it, searches without an index.
            `DO $$ BEGIN
               CREATE EXTENSION IF NOT EXISTS pg_trgm;
               CREATE INDEX audit_search ON audit USING gin (search gin_trgm_ops);
             EXCEPTION WHEN insufficient_privilege OR feature_not_supported OR undefined_file OR undefined_object
               THEN NULL;
             END $$`,
          ]
        : [
            `CREATE VIRTUAL TABLE audit_search USING fts5(
               search, content = 'audit', content_rowid = 'sequence', columnsize = 0,
               tokenize = 'trigram case_sensitive 1')`,
            `CREATE TRIGGER audit_search_insert AFTER INSERT ON audit BEGIN
               INSERT INTO audit_search (rowid, search) VALUES (new.sequence, new.search);
             END`,
            // Quorate deletes no row, but an operator may prune the log.
            `CREATE TRIGGER audit_search_delete AFTER DELETE ON audit BEGIN
               INSERT INTO audit_search (audit_search, rowid, search) VALUES ('delete', old.sequence, old.search);
             END`,
            `INSERT INTO audit_search (audit_search) VALUES ('rebuild')`,
          ];
    const pairIndexes = PAIRS.map(([a, b]) => `CREATE INDEX audit_by_${a}_${b} ON audit (${a}, ${b}, time, sequence)`);
    for (const statement of [...pairIndexes, ...searchIndex]) await runner.query(statement);
  }

  async down(runner: QueryRunner): Promise<void> {
    const searchIndex =
      runner.dataSource.options.type === 'postgres'
        ? ['INDEX IF EXISTS audit_search']
        : ['TRIGGER audit_search_insert', 'TRIGGER audit_search_delete', 'TABLE audit_search'];
    for (const object of [...searchIndex, ...PAIRS.map(([a, b]) => `INDEX audit_by_${a}_${b}`)]) {
      await runner.query(`DROP ${object}`);
    }
  }
}
