// Times the audit list over a million rows, on SQLite and on PostgreSQL.
import { Database } from '../../apps/api/src/database/database';
import { startPostgres } from '../interop/api/postgres';
import { startPlatform } from '../support/platform';
import type { Bench } from './harness/bench';
import { Caller } from './harness/caller';
import { counted, percentile, timesOf } from './harness/timing';

const TARGET_MS = 100;
const START_SECONDS = Date.parse('2025-01-01T00:00:00Z') / 1000;
const ROWS_PER_INSERT = 20_000;

const QUERIES = {
  'newest first': '',
  'page 50': 'page=50',
  'by actor': 'sort=actor',
  'one actor': 'actor=editor-7',
  'one target': 'target=app-123,prod',
  'an actor and an action that never meet': 'actor=editor-7&action=znode.acl',
  'an actor and a target': 'actor=editor-7&target=app-123,prod',
  'one day': 'since=2025-01-03T00:00:00Z&until=2025-01-04T00:00:00Z',
  'text in no row': 'q=nowhere',
  'text in one row': 'q=ticket-777;',
  'text in 1 of 500 rows': 'q=app-123,',
  'text in most rows': 'q=changed db.pool',
  'text and an actor': 'q=app-123,&actor=editor-7',
};

/** A row every 30 seconds, by 47 people on 500 apps. Written in SQL, since a million releases take ten minutes. */
async function fill(database: Database, count: number): Promise<void> {
  const seconds = `${START_SECONDS} + n * 30`;
  const time =
    database.kind === 'sqlite'
      ? `strftime('%Y-%m-%dT%H:%M:%S.000Z', ${seconds}, 'unixepoch')`
      : `to_char(to_timestamp(${seconds}) AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS".000Z"')`;
  for (let first = 1; first <= count; first += ROWS_PER_INSERT) {
    await database.source.query(`
      INSERT INTO audit (id, tree_id, time, actor, client_address, action, target, app, profile, revision, comment,
                         summary, change_count, search)
      WITH RECURSIVE numbers (n) AS (
        SELECT ${first} UNION ALL SELECT n + 1 FROM numbers WHERE n < ${first + ROWS_PER_INSERT - 1}
      ), made AS (
        SELECT n, 'editor-' || (n % 47) AS actor, 'app-' || (n % 500) AS app, 'ticket-' || n || ';' AS comment,
               CASE WHEN n % 11 = 0 THEN 'config.outside-edit' ELSE 'config.release' END AS action,
               'db.pool.key' || (n % 3001) AS key
        FROM numbers
      )
      SELECT 'row-' || n, 'filled', ${time}, actor, '10.0.0.1', action, app || ',prod', app, 'prod', n, comment,
             'Changed ' || key, 1,
             actor || ' ' || action || ' ' || app || ',prod ' || comment || ' changed ' || key || ' ' || key
      FROM made`);
  }
  // What autovacuum does over the years that such a log takes to grow.
  if (database.kind === 'postgres') await database.source.query('VACUUM ANALYZE audit');
}

async function measure(bench: Bench, name: string, url?: string): Promise<void> {
  const [rows, requests] = bench.size([1_000_000, 50], [20_000, 5]);
  bench.section(`The audit list with ${counted(rows)} rows, on ${name}`);
  const platform = await startPlatform({ args: url ? ['--database', url] : [] });
  try {
    bench.progress('filling the log');
    const database = await Database.open({ dataDir: platform.dataDir, database: url });
    await fill(database, rows).finally(() => database.close());
    const time = async (label: string, caller: Caller, query: string) => {
      const times = await timesOf(requests, () => caller.send(`/audit?${encodeURI(query)}`));
      bench.record(`${label}, 95th percentile`, percentile(times, 0.95), 'ms', TARGET_MS);
    };
    const admin = new Caller(platform);
    for (const [label, query] of Object.entries(QUERIES)) await time(label, admin, query);
    const grants = ['app-1', 'app-2'].map((app) => ({ role: 'viewer', app }) as const);
    const { token } = await platform.addCaller('viewer-1', grants);
    await time('as a viewer of two apps', new Caller({ url: platform.url, token }), '');
  } finally {
    await platform.stop();
  }
}

export async function run(bench: Bench): Promise<void> {
  await measure(bench, 'SQLite');
  const postgres = await startPostgres();
  await measure(bench, 'PostgreSQL', postgres.url).finally(() => postgres.stop());
}
