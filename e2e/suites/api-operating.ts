import {
  type Client,
  connect,
  digestCredential,
  ensurePath,
  hex,
  LeaderElection,
  ReadWriteLock,
} from '@quorate/client';
import { AclPreview, type Engine, EnsembleSeries, LockReport, SessionDetail, Znode } from '@quorate/contract';
import type { Platform } from '../support/platform';
import { waitUntil } from '../support/wait';
import { stockJson } from './api-instances';

const ALL = ['read', 'write', 'create', 'delete', 'admin'];
const text = (value: string) => ({ value });

/** The operator's routes, on either kind of server. The platform must trust loopback. */
export function describeOperating(engine: Engine, stage: { platform: Platform }): void {
  let platform: Platform;
  let client: Client;
  const changesOf = async (target: string) => {
    const [{ id }] = await platform.get(`/audit?target=${encodeURIComponent(target)}`);
    return (await platform.get(`/audit/${id}`)).changes;
  };

  beforeAll(async () => {
    ({ platform } = stage);
    client = await connect(platform.connectString, { sessionTimeoutMs: 60_000 });
  });

  afterAll(() => client?.close());

  describe('the znode browser', () => {
    it('creates, edits and deletes against a version, and audits each with before and after', async () => {
      const path = '/tools & <b>名';
      const created = Znode.parse(await platform.change('POST', '/znodes', { path, data: text('a\r\nb\0') }));
      expect(created).toMatchObject({ type: 'persistent', readOnly: null, data: text('a\r\nb\0') });
      expect((await platform.send('POST', '/znodes', { path })).status).toBe(409);

      await client.setData(path, 'theirs');
      const edit = { path, data: { encoding: 'base64', value: '/wA=' } };
      expect((await platform.send('PUT', '/znodes', { ...edit, version: 0 })).status).toBe(409);
      await platform.change('PUT', '/znodes', { ...edit, version: 1 });
      expect((await client.getData(path)).data).toEqual(Buffer.of(0xff, 0));
      expect(await changesOf(path)).toEqual([
        { key: 'data', before: 'theirs', after: null },
        { key: 'data, in base64', before: null, after: '/wA=' },
      ]);

      const child = await platform.change('POST', '/znodes', { path: `${path}/job-`, sequential: true });
      expect(child.path).toBe(`${path}/job-0000000000`);
      const remove = async (query: Record<string, string>) =>
        (await platform.send('DELETE', `/znodes?${new URLSearchParams({ path, ...query })}`)).status;
      expect(await remove({ version: '' })).toBe(400);
      expect(await remove({ version: '2' })).toBe(409);
      expect(await remove({ version: '1', recursive: 'true' })).toBe(409);
      expect(await remove({ version: '2', recursive: 'true' })).toBe(204);
      expect(await client.exists(path)).toBeNull();
      expect(await platform.get(`/audit?target=${encodeURIComponent(path)}`)).toHaveLength(3);
    });

    it.each([
      [400, { path: '/a/../config/x' }],
      [400, { path: '//config' }],
      [400, { path: '/x', data: { encoding: 'base64', value: 'not base64!' } }],
      [400, { path: '/x', acl: [{ scheme: 'ip', id: '10/8', permissions: ALL }] }],
      [400, { path: '/x', acl: [{ scheme: 'digest', id: 'no-password', permissions: ALL }] }],
      [400, { path: '/x', acl: [{ scheme: 'nonsense', id: 'x', permissions: ALL }], force: true }],
      [404, { path: '/no/parent' }],
    ])('answers %i to %j', async (status, body) => {
      expect((await platform.send('POST', '/znodes', body)).body).toMatchObject({ status });
    });

    it('refuses data that the server would not take', async () => {
      const answer = await platform.send('POST', '/znodes', { path: '/x', data: text('x'.repeat(1 << 20)) });
      expect(answer.status).toBe(413);
    });

    it.each([
      '/',
      '/config',
      '/config/application',
      '/secrets/application',
      '/quorate/users/admin',
      '/zookeeper/quota',
    ])('is no way to change %s', async (path) => {
      const acl = [{ scheme: 'world', id: 'anyone', permissions: ALL }];
      const answers = await Promise.all([
        platform.send('POST', '/znodes', { path: path === '/' ? path : `${path}/new` }),
        platform.send('PUT', '/znodes', { path, data: text('x'), version: 0 }),
        platform.send('DELETE', `/znodes?path=${path}&version=0&recursive=true`),
        platform.send('PUT', '/znodes/acl', { path, acl, aversion: 0, force: true }),
      ]);
      expect(answers.map(({ status }) => status)).toEqual([403, 403, 403, 403]);
      expect((await platform.get(`/znodes?path=${path}`)).readOnly).toEqual(expect.any(String));
    });

    it('edits an ACL without showing or losing a hash, and warns before a lock-out', async () => {
      const path = '/guarded';
      await client.create(path, 'data');
      const tool = { scheme: 'digest', id: 'tool', password: 'secret', permissions: ALL };
      const alone = { path, acl: [tool], aversion: 0 };
      expect(AclPreview.parse(await platform.change('POST', '/znodes/acl/preview', alone))).toEqual({
        locksOut: true,
        warnings: [expect.stringContaining('platform would lack read, admin'), `Anyone loses ${ALL.join(', ')}.`],
      });
      expect((await platform.send('PUT', '/znodes/acl', alone)).body).toMatchObject({ status: 409, code: 'lock-out' });

      const byAddress = { scheme: 'ip', id: '127.0.0.0/8', permissions: ['read', 'admin'] };
      const { acl } = await platform.change('PUT', '/znodes/acl', { ...alone, acl: [tool, byAddress] });
      expect(acl[0]).toMatchObject({ id: 'tool', ref: expect.any(String) });
      expect(JSON.stringify([acl, await changesOf(path)])).not.toMatch(/secret|tool:/);
      const next = { path, acl: [{ ...acl[0], permissions: ['read'] }], force: true };
      expect((await platform.send('PUT', '/znodes/acl', { ...next, aversion: 0 })).body.code).toBe('conflict');
      expect(await platform.change('PUT', '/znodes/acl', { ...next, aversion: 1 })).toMatchObject({ data: null });

      const owner = await connect(platform.connectString, { auth: [digestCredential('tool', 'secret')] });
      expect(String((await owner.getData(path).finally(() => owner.close())).data)).toBe('data');
      expect(await platform.get(`/audit?target=${path}`)).toHaveLength(2);
    });

    it('names the platform in an ACL without its hash, and tells who can use the znode', async () => {
      const acl = [
        { platform: true, scheme: 'digest', id: '', permissions: ALL },
        { scheme: 'ip', id: '10.0.0.0/8', permissions: ['write'] },
        { scheme: 'world', id: 'anyone', permissions: ['read'] },
      ];
      const created = await platform.change('POST', '/znodes', { path: '/jobs', acl });
      expect(created.acl[0]).toMatchObject({ platform: true, id: 'quorate' });
      expect((await platform.get('/znodes/access?path=/jobs')).principals).toEqual([
        { kind: 'anyone', name: 'anyone', permissions: ['read'] },
        { kind: 'platform', name: 'the platform', permissions: ALL },
        { kind: 'network', name: '10.0.0.0/8', permissions: ['read', 'write'] },
      ]);
    });

    it('searches names and paths, and reports what anyone may change', async () => {
      await ensurePath(client, '/deep/Down/needle-1');
      await client.create('/deep/needle-2', '', { acl: [{ perms: 1, scheme: 'world', id: 'anyone' }] });
      const pathsOf = async (route: string) => (await platform.get(route)).znodes.map(({ path }: Znode) => path);
      expect(await pathsOf('/znodes/search?q=NEEDLE')).toEqual(['/deep/needle-2', '/deep/Down/needle-1']);
      expect(await pathsOf('/znodes/search?q=down/nee')).toEqual(['/deep/Down/needle-1']);
      expect(await platform.get('/znodes/search?q=needle&limit=1')).toMatchObject({ complete: false });
      expect(await platform.get('/znodes/search?q=nothing')).toEqual({ znodes: [], complete: true, unreadable: 1 });
      expect(await pathsOf('/znodes/world-writable?path=/deep')).toEqual([
        '/deep',
        '/deep/Down',
        '/deep/Down/needle-1',
      ]);
      const platformPath = /\/(services|config|secrets|quorate)/;
      const openPaths = async () => (await pathsOf('/znodes/world-writable')).join();
      // Without the path policy, a new znode is open until the API sees it.
      if (engine === 'zookeeper')
        await waitUntil('new ACLs are narrowed', async () => !platformPath.test(await openPaths()));
      expect(await openPaths()).not.toMatch(platformPath);
    });
  });

  it('tells who holds a lock or leads, and who waits', async () => {
    const waiting = new AbortController();
    const lockOf = (data: string) => new ReadWriteLock(client, '/recipes/stock', { data });
    await lockOf('reader-1').read.acquire();
    await lockOf('reader-2').read.acquire();
    await new LeaderElection(client, '/recipes/mayor', 'first').acquire();
    for (const line of [
      lockOf('writer').write,
      lockOf('reader-3').read,
      new LeaderElection(client, '/recipes/mayor', 'second'),
    ]) {
      line.acquire({ signal: waiting.signal }).catch(() => undefined);
    }
    await client.create('/recipes/lock-', '', { sequential: true });
    const holding = (label: string, holds: boolean) => ({ label, holds, sessionId: hex(client.sessionId!) });
    await platform.shows('/locks', {
      locks: [
        { path: '/recipes/mayor', kind: 'election', contenders: [holding('first', true), holding('second', false)] },
        {
          kind: 'read-write-lock',
          contenders: ['reader-1', 'reader-2', 'writer', 'reader-3'].map((label, at) => holding(label, at < 2)),
        },
      ],
    });
    expect(LockReport.parse(await platform.get('/locks?path=/quorate/election')).locks).toEqual([]);
    waiting.abort();
  });

  it("tells a lease that is held from one that waits, as Curator's semaphore lays them out", async () => {
    const waiter = await connect(platform.connectString);
    const kind = { ephemeral: true, sequential: true };
    for (const folder of ['leases', 'locks']) await ensurePath(client, `/pool/${folder}`);
    await client.create('/pool/leases/_c_1-lease-', '', kind);
    for (const name of ['locks/_c_2-lock-', 'leases/_c_2-lease-']) await waiter.create(`/pool/${name}`, '', kind);
    const { locks } = await platform.get('/locks?path=/pool/leases').finally(() => waiter.close());
    expect(locks).toMatchObject([{ kind: 'semaphore', contenders: [{ holds: true }, { holds: false }] }]);
  });

  it("shows a session's instances, nodes and watches, and expires it where the server can", async () => {
    const service = await connect(platform.connectString, { renewSession: false });
    const id = hex(service.sessionId!);
    await ensurePath(service, '/services/victim');
    await service.create('/services/victim/v1', stockJson(8080), { ephemeral: true });
    await service.getData('/services', { watch: () => undefined });
    expect(SessionDetail.parse(await platform.get(`/sessions/${id.slice(2).toUpperCase()}`))).toMatchObject({
      id,
      instances: [{ service: 'victim', id: 'v1' }],
      ephemerals: ['/services/victim/v1'],
      watches: [{ kind: 'data', path: '/services' }],
      canExpire: engine === 'quorate',
    });
    const own = (await platform.get('/sessions')).find((session: SessionDetail) => session.own);
    const expire = async (sessionId: string) => (await platform.send('DELETE', `/sessions/${sessionId}`)).status;
    const outcome = [await expire(id), await expire(id), await expire(own.id)];
    const [instances, rows] = await Promise.all(
      ['/services/victim/instances', `/audit?target=${id}`].map((path) => platform.get(path)),
    );
    await service.close();
    expect({ outcome, instances, rows }).toMatchObject(
      engine === 'quorate'
        ? { outcome: [204, 404, 409], instances: [], rows: [{ action: 'session.expire' }] }
        : { outcome: [501, 501, 501], instances: [{ id: 'v1' }], rows: [] },
    );
  });

  it('samples throughput, latency, sessions and watches', async () => {
    const sample = await waitUntil('a sample shows the load', async () => {
      await Promise.all(Array.from({ length: 50 }, () => client.setData('/deep', '')));
      const last = EnsembleSeries.parse(await platform.get('/ensemble/series')).samples.at(-1);
      return last?.writesPerSecond && last.members[0].latencyMs !== null ? last : null;
    });
    const { requestsPerSecond, sessions, watches, znodes } = sample.members[0];
    expect(Math.min(requestsPerSecond!, sessions!, watches!, znodes!)).toBeGreaterThan(0);
    const later = await platform.get(`/ensemble/series?after=${sample.time}`);
    expect(later.samples.map(({ time }: typeof sample) => time)).not.toContain(sample.time);
  });

  it("serves its own metrics, by a route's pattern", async () => {
    const response = await fetch(`${platform.url}/metrics`, { headers: { authorization: `Bearer ${platform.token}` } });
    const lines = await response.text();
    expect(lines).toMatch(/^quorate_ensemble_connected 1$/m);
    expect(lines).toMatch(/^quorate_audit_outbox_records \d+$/m);
    expect(lines).toContain('_seconds_count{method="GET",route="/api/v1/sessions/:id",status="200"} 1\n');
  });
}
