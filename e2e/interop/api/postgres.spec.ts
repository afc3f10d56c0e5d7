import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { connect, LeaderElection } from '@quorate/client';
import { AuditRow, Chart } from '@quorate/contract';
import { QUICK } from '../../suites/api-checks';
import { put, startBackend, stockJson } from '../../suites/api-instances';
import { ReleaseStream } from '../../suites/api-release-stream';
import { type TempDir, tempDir } from '../../support/files';
import { Platform } from '../../support/platform';
import { startQuorumServer } from '../../support/server';
import type { TestServer } from '../../support/test-server';
import { waitUntil } from '../../support/wait';
import { startPostgres } from './postgres';

describe('two copies of the API on one PostgreSQL', () => {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  let server: TestServer;
  let keyDir: TempDir;
  let copies: Platform[] = [];

  beforeAll(async () => {
    [postgres, server] = await Promise.all([startPostgres(), startQuorumServer()]);
    keyDir = tempDir('key');
    const env = { QUORATE_DATABASE: postgres.url, QUORATE_KEY_FILE: join(keyDir.path, 'platform.key') };
    copies = [0, 1].map(() => new Platform({ connect: server.connectString, env }));
    await Promise.all(copies.map((copy) => copy.start()));
  });

  afterAll(async () => {
    await Promise.all(copies.map((copy) => copy.stop()));
    await server?.stop();
    postgres?.stop();
    keyDir?.remove();
  });

  it('agree on one key, schema and password when they start at once, and share logins', async () => {
    expect(copies.filter(({ password }) => password !== '')).toHaveLength(1);
    const headers = await copies.find(({ password }) => password)!.logIn();
    for (const copy of copies) {
      expect((await copy.request('/overview', { headers })).body).toMatchObject({ database: 'postgres' });
      expect(copy.process.output).not.toContain('hunter2');
    }
    await copies[0].request('/auth/logout', { method: 'POST', headers });
    await waitUntil('the other knows', async () => (await copies[1].request('/auth/me', { headers })).status === 401);
  });

  it('store, search and sort any text', async () => {
    const set = { 'nul\0': 'a\0b', "'; --": '🙂' };
    const { body } = await copies[0].publish('Émile', { baseRevision: 0, set, comment: '100% $1 :q' });
    expect((await copies[1].get(`/audit/${body.id}`)).changes).toEqual(body.changes);
    for (const q of ['éMILE', '0% $1 :q', "'; --"]) {
      const rows = AuditRow.array().parse(await copies[1].get(`/audit?q=${encodeURIComponent(q)}&sort=actor`));
      expect(rows).toMatchObject([{ id: body.id, comment: '100% $1 :q' }]);
    }
  });

  it('give outside edits their earlier values, and sort their missing author first', async () => {
    const key = join(keyDir.path, 'platform.key');
    const operator = await copies[0].connectAsPlatform(key);
    await copies[0].publish('edited', { baseRevision: 0, set: { a: '1' } });
    for (const revision of [2, 3]) {
      await operator.setData('/config/edited/a', `${revision}`);
      await Promise.all(copies.map((copy) => copy.get('/config/edited')));
      expect((await copies[1].get(`/config/edited/releases/${revision}`)).changes).toEqual([
        { key: 'a', before: `${revision - 1}`, after: `${revision}` },
      ]);
    }
    await operator.close();
    expect(await copies[0].get('/audit?target=edited&sort=actor&order=asc')).toMatchObject([
      { actor: null },
      { actor: null },
      { actor: 'admin-token' },
    ]);
  });

  it('run each check once, and hand the checks and the timeline on when the one that leads stops', async () => {
    const backend = await startBackend();
    const platform = await copies[0].connectAsPlatform(join(keyDir.path, 'platform.key'));
    try {
      const [leader] = await new LeaderElection(platform, '/quorate/election', 'onlooker').candidates();
      const [first, second] = leader.endsWith(copies[0].dataDir) ? copies : copies.toReversed();
      const add = (service: string) =>
        second.change('POST', `/services/${service}/instances`, { id: 'i', address: '127.0.0.1', port: backend.port });
      const stream = await second.follow();
      await add('web');
      await waitUntil('the other copy announces it', () => stream.events.some(({ topic }) => topic === 'timeline'));
      stream.close();
      await second.change('PUT', '/services/web/check', { kind: 'http', path: '/often', ...QUICK });
      await add('rare');
      await second.change('PUT', '/services/rare/check', { kind: 'http', path: '/rarely', intervalMs: 3_600_000 });
      backend.status = 500;
      await second.shows('/timeline?service=web', [{ to: 'unhealthy' }, { kind: 'joined' }]);
      // A first probe is due within 5 seconds, which is 50 of the others.
      await waitUntil('any copy would have sent its probe', () => backend.requests.length > 60);
      expect(backend.requests.filter((path) => path === '/rarely')).toHaveLength(1);

      await first.kill('SIGTERM');
      backend.status = 200;
      await second.shows('/timeline?service=web', [{ to: 'up' }, { to: 'unhealthy' }, { kind: 'joined' }]);
      const { buckets } = Chart.parse(await second.get('/timeline/chart?service=web'));
      expect([buckets[0].instances.total, buckets.at(-1)?.instances.up]).toEqual([0, 1]);
      for (const service of ['web', 'rare']) await second.change('DELETE', `/services/${service}/check`);
      await first.start();
    } finally {
      await Promise.all([platform.close(), backend.stop()]);
    }
  });

  it('keep the events of an outage of PostgreSQL, whatever text they hold, and prune old ones', async () => {
    const client = await connect(server.connectString);
    const service = randomBytes(2000).toString('hex');
    const eventsOf = (copy: Platform) =>
      copy.shows(`/timeline?q=${service.slice(0, 20)}`, [{ kind: 'left' }, { to: 'draining' }]);
    try {
      postgres.crash();
      await put(client, `/services/${service}/i`, stockJson(8080, { instance_status: 'a\0b' }));
      for (const copy of copies) await copy.get('/services');
      await client.delete(`/services/${service}/i`);
      expect((await copies[0].request('/timeline')).body).toMatchObject({ status: 503, code: 'unavailable' });
    } finally {
      postgres.resume();
      await client.close();
    }
    await eventsOf(copies[0]);

    postgres.query(`UPDATE timeline SET time = time - ${31 * 86_400_000} WHERE service = 'web'`);
    for (const copy of copies) await copy.restart();
    await copies[0].shows('/timeline?service=web', []);
    await eventsOf(copies[1]);
  });

  it('go on publishing while PostgreSQL is down, and leave exactly one row for each release', async () => {
    const releases = new ReleaseStream(copies);
    try {
      await releases.more(100);
      postgres.crash();
      await releases.more(300);
      expect((await copies[0].request('/audit')).body).toMatchObject({ status: 503, code: 'unavailable' });
      expect(releases.failures).toEqual([]);
      postgres.resume();
      await releases.more(100);
      await copies[1].kill('SIGKILL');
      await releases.more(100);
    } finally {
      await releases.stop();
    }
    await releases.expectNothingLost();
  });

  it('leave a schema from a newer version untouched', async () => {
    postgres.query("INSERT INTO migrations (timestamp, name) VALUES (9999999999999, 'Later9999999999999')");
    await expect(copies[1].start()).rejects.toThrow(/quorate: Cannot use the database .*a newer Quorate/);
  });
});
