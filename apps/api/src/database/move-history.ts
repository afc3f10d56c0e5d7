import { existsSync } from 'node:fs';
import type { DataSource, EntityManager, EntityMetadata } from 'typeorm';
import { Database, sqliteFileIn } from './database';

const BATCH_ROWS = 250;

/**
 * Copies every table from SQLite to PostgreSQL in one transaction, together with the identity that the outbox is tied
 * to. The SQLite file is kept, and marked so that no platform goes on with it. Safe to repeat. Gives each table's rows.
 */
export async function moveHistory(options: { dataDir: string; database: string }): Promise<Record<string, number>> {
  const { dataDir } = options;
  if (!existsSync(sqliteFileIn(dataDir))) throw new Error(`There is no ${sqliteFileIn(dataDir)}. Check --data-dir.`);
  const from = await Database.open({ dataDir }, { evenIfMoved: true });
  try {
    await claimExclusively(from);
    const to = await Database.open(options);
    const counts = await to.source.transaction((manager) => copyAll(from, to, manager)).finally(() => to.close());
    await from.source.query('UPDATE database_identity SET moved_to = ?', [to.location]);
    return counts;
  } finally {
    await from.close();
  }
}

/** A running platform would go on writing rows that are never copied. */
async function claimExclusively({ source, location }: Database): Promise<void> {
  try {
    for (const sql of ['PRAGMA busy_timeout = 0', 'PRAGMA locking_mode = EXCLUSIVE', 'BEGIN EXCLUSIVE', 'COMMIT']) {
      await source.query(sql);
    }
  } catch (error) {
    throw new Error(`${location} is in use. Stop the platform, then move its history.`, { cause: error });
  }
}

async function copyAll(from: Database, to: Database, target: EntityManager): Promise<Record<string, number>> {
  const counts: Record<string, number> = {};
  for (const table of from.source.entityMetadatas) {
    if (to.id !== from.id && (await target.exists(table.target))) {
      throw new Error(`${to.location} holds the history of another platform. Give an empty database.`);
    }
    counts[table.tableName] = await copyTable(from.source, target, table);
  }
  await target.query('UPDATE database_identity SET id = $1', [from.id]);
  await target.query(`ANALYZE ${Object.keys(counts).join()}`);
  return counts;
}

/** In their order, so that PostgreSQL numbers the rows as they came. */
async function copyTable(source: DataSource, target: EntityManager, table: EntityMetadata): Promise<number> {
  const names = table.columns.filter(({ isGenerated }) => !isGenerated).map(({ databaseName }) => databaseName);
  const columns = names.map((name) => `"${name}"`).join();
  for (let [count, last] = [0, 0]; ;) {
    const rows = await source.query<Record<string, unknown>[]>(
      `SELECT rowid AS _row, ${columns} FROM "${table.tableName}" WHERE rowid > ? ORDER BY rowid LIMIT ${BATCH_ROWS}`,
      [last],
    );
    if (rows.length === 0) return count;
    const tuples = rows.map((_, row) => `(${names.map((_, column) => `$${row * names.length + column + 1}`).join()})`);
    await target.query(
      `INSERT INTO "${table.tableName}" (${columns}) VALUES ${tuples.join()} ON CONFLICT DO NOTHING`,
      rows.flatMap((row) => names.map((name) => row[name])),
    );
    [count, last] = [count + rows.length, Number(rows[rows.length - 1]._row)];
  }
}
