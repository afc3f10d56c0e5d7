import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import {
  DataSource,
  MigrationExecutor,
  type DataSourceOptions,
  type ObjectLiteral,
  type SelectQueryBuilder,
} from 'typeorm';
import { AuditChangesEntity, AuditEntity, ConfigCheckpointEntity } from '../audit/audit.entities';
import type { ApiOptions } from '../options';
import { TimelineEntity, TimelineStateEntity } from '../timeline/timeline.entities';
import { CreateAuditLog } from './create-audit-log.migration';
import { CreateTimeline } from './create-timeline.migration';
import { IndexAuditLog } from './index-audit-log.migration';
import { SqliteReader } from './sqlite-reader';

const MIGRATIONS = [CreateAuditLog, CreateTimeline, IndexAuditLog];
const POSTGRES_TIMEOUT_MS = 10_000;
/** Any number will do, as long as every copy of the API takes the same one. */
const POSTGRES_MIGRATION_LOCK = 0x71756f72;

interface DatabaseIdentity {
  id: string;
  moved_to: string | null;
}

/** The database is sound, but not for this process to use. */
class Refusal extends Error {
  constructor(
    cause: string,
    readonly cure: string,
  ) {
    super(cause);
  }
}

export function sqliteFileIn(dataDir: string): string {
  return join(dataDir, 'quorate.db');
}

/**
 * The SQL database, migrated. On SQLite all callers share one connection, where a rollback would also undo the
 * writes of others. So nothing opens a transaction after start-up: each write is one statement, safe to repeat.
 */
export class Database {
  private readonly reader: SqliteReader | undefined;

  private constructor(
    readonly source: DataSource,
    readonly kind: 'sqlite' | 'postgres',
    /** Where it is, without any password. */
    readonly location: string,
    /** Generated with the schema. The audit outbox is tied to it. */
    readonly id: string,
  ) {
    this.reader = kind === 'sqlite' ? new SqliteReader(location) : undefined;
  }

  static async open(
    options: Pick<ApiOptions, 'database' | 'dataDir'>,
    { evenIfMoved = false } = {},
  ): Promise<Database> {
    const { database: url, dataDir } = options;
    const location = url ? postgresLocation(url) : sqliteFileIn(dataDir);
    let source: DataSource | undefined;
    try {
      source = new DataSource({
        ...(url ? await postgres(url) : await sqlite(location)),
        entities: [AuditEntity, AuditChangesEntity, ConfigCheckpointEntity, TimelineEntity, TimelineStateEntity],
        migrations: MIGRATIONS,
      });
      await source.initialize();
      await migrate(source);
      const [{ id, moved_to }] = await source.query<DatabaseIdentity[]>('SELECT * FROM database_identity');
      if (moved_to !== null && !evenIfMoved) {
        throw new Refusal(`its history has been moved to ${moved_to}`, 'Give that with --database.');
      }
      return new Database(source, url ? 'postgres' : 'sqlite', location, id);
    } catch (error) {
      if (source?.isInitialized) await source.destroy();
      const { message, code } = error as NodeJS.ErrnoException;
      const usualCure = url
        ? 'Check that it runs, and check --database.'
        : 'Check the file, or restore it from a backup.';
      const cure = error instanceof Refusal ? error.cure : usualCure;
      throw new Error(`Cannot use the database ${location} (${message || code}). ${cure}`, { cause: error });
    }
  }

  /** For a query that may read many rows. It holds up nothing else. */
  scan<Row>(query: SelectQueryBuilder<ObjectLiteral>): Promise<Row[]> {
    return (this.reader ?? this.source).query(...query.getQueryAndParameters()) as Promise<Row[]>;
  }

  /** Like {@link scan}, for SQL with parameters such as `:name`. */
  scanSql<Row>(sql: string, parameters: ObjectLiteral): Promise<Row[]> {
    const query = this.source.driver.escapeQueryWithParameters(sql, parameters);
    return (this.reader ?? this.source).query(...query) as Promise<Row[]>;
  }

  async close(): Promise<void> {
    // The reader goes first, because only a connection that can write moves the -wal file's rows into the database.
    await this.reader?.close();
    await this.source.destroy();
  }
}

function postgresLocation(url: string): string {
  if (!/^postgres(ql)?:\/\//.test(url) || !URL.canParse(url)) {
    throw new Error('--database must be a URL such as postgres://user:password@host/name. Leave it out for SQLite.');
  }
  const { host, pathname } = new URL(url);
  return `postgres://${host}${pathname}`;
}

async function postgres(url: string): Promise<DataSourceOptions> {
  return {
    type: 'postgres',
    driver: (await import('pg')).default,
    url,
    applicationName: 'quorate',
    connectTimeoutMS: POSTGRES_TIMEOUT_MS,
    installExtensions: false,
    extra: { query_timeout: POSTGRES_TIMEOUT_MS },
  };
}

async function sqlite(file: string): Promise<DataSourceOptions> {
  // SQLite would create the file for all to read. Its journal takes the mode of the file.
  await appendFile(file, '', { mode: 0o600 });
  return {
    type: 'better-sqlite3',
    driver: (await import('./sqlite-driver')).SqliteDriver,
    database: file,
    enableWAL: true,
    // A record leaves the outbox once its row is written, so the row must be on disk by then.
    prepareDatabase: (database: { pragma(source: string): void }) => database.pragma('synchronous = FULL'),
  };
}

async function migrate(source: DataSource): Promise<void> {
  const runner = source.createQueryRunner();
  try {
    await runner.startTransaction();
    if (source.options.type === 'postgres') {
      await runner.query(`SELECT pg_advisory_xact_lock(${POSTGRES_MIGRATION_LOCK})`);
    }
    const executor = new MigrationExecutor(source, runner);
    const unknown = (await executor.getExecutedMigrations()).find(({ name }) =>
      source.migrations.every((migration) => migration.name !== name),
    );
    if (unknown) {
      const cause = `a newer Quorate or another program has run the migration ${unknown.name} on it`;
      throw new Refusal(cause, 'Run the version that wrote it.');
    }
    await executor.executePendingMigrations();
    await runner.commitTransaction();
  } finally {
    await runner.release();
  }
}
