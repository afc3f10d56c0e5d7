import { quorateJson } from '../../support/cli';
import { type Platform, startPlatform } from '../../support/platform';
import { startPostgres } from '../api/postgres';

let postgres: Awaited<ReturnType<typeof startPostgres>>;
let platform: Platform;

afterAll(async () => {
  await platform?.stop();
  postgres?.stop();
});

test('quorate move-history takes the history to PostgreSQL, where the platform goes on with it', async () => {
  [postgres, platform] = await Promise.all([startPostgres(), startPlatform()]);
  await platform.publish('orders', { baseRevision: 0, set: { a: '1' }, comment: 'on SQLite' });
  const rows = await platform.get('/audit');
  await platform.kill('SIGTERM');

  const moved = await quorateJson(['move-history', '--data-dir', platform.dataDir, '--database', postgres.url]);
  expect(Object.values(moved.rows)).toContain(rows.length);
  await platform.start(['--database', postgres.url]);
  await platform.publish('orders', { baseRevision: 1, set: { a: '2' } });
  expect(await platform.get('/overview')).toMatchObject({ database: 'postgres' });
  expect((await platform.get('/audit')).slice(-rows.length)).toEqual(rows);
  expect((await platform.get('/config/orders/releases/2')).changes).toMatchObject([{ before: '1', after: '2' }]);
});
