import { join } from 'node:path';
import { quorateJson } from '../../support/cli';
import { type Platform, startPlatform } from '../../support/platform';
import { startPostgres } from '../api/postgres';
import { prepareTrio } from './trio';

let postgres: Awaited<ReturnType<typeof startPostgres>>;
let trio: Awaited<ReturnType<typeof prepareTrio>>;
let lone: Platform;

afterAll(async () => {
  await Promise.all([lone?.stop(), trio?.stop()]);
  postgres?.stop();
});

test('one process on SQLite becomes three on PostgreSQL, with its logins, secrets and history', async () => {
  [postgres, lone] = await Promise.all([startPostgres(), startPlatform()]);
  await lone.publish('orders', { baseRevision: 0, set: { password: 'first' }, secret: { password: true } });
  await lone.publish('orders', { baseRevision: 1, set: { password: 'second' } });
  const headers = await lone.logIn();
  const rows = await lone.get('/audit');

  const [backup, env] = [join(lone.dataDir, 'tree.backup'), { QUORATE_DATA_DIR: lone.dataDir }];
  await quorateJson(['backup', backup, '--connect', lone.connectString], { env });
  await lone.kill('SIGTERM');
  const moved = await quorateJson(['move-history', '--database', postgres.url], { env });
  expect(Object.values(moved.rows)).toContain(rows.length);
  trio = await prepareTrio(postgres.url, join(lone.dataDir, 'platform.key'));
  await Promise.all(
    trio.members.map(async (member) => {
      await quorateJson(['restore', backup, member.env.QUORATE_ZOO_CFG], { env: member.env, cwd: member.home });
      await member.start();
    }),
  );

  const [first, second, third] = trio.members;
  expect((await first.request('/audit', { headers })).body).toEqual(rows);
  await second.change('POST', '/config/orders/releases', { baseRevision: 2, restore: 1 });
  expect(await third.change('POST', '/config/orders/reveal', { key: 'password' })).toMatchObject({ value: 'first' });
});
