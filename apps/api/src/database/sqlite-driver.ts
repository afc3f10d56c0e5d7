import { DatabaseSync, type StatementSync } from 'node:sqlite';

/** Node's SQLite, with the two members of better-sqlite3 that TypeORM needs and it lacks. */
export class SqliteDriver extends DatabaseSync {
  constructor(file: string, { timeout }: { timeout: number }) {
    super(file, { timeout });
  }

  pragma(source: string): unknown[] {
    return super.prepare(`PRAGMA ${source}`).all();
  }

  override prepare(sql: string): StatementSync & { reader: boolean } {
    const statement = super.prepare(sql);
    return Object.assign(statement, { reader: statement.columns().length > 0 });
  }
}
