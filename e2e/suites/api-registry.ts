import { type Client, connect, digestIdentity, ensurePath, hex, Permission } from '@quorate/client';
import { type Engine, Ensemble, Instance, Overview, Session, Znode, ZnodeChild } from '@quorate/contract';
import { encodeInstance } from '@quorate/sdk';
import { type Platform, startPlatform } from '../support/platform';
import type { TestServer } from '../support/test-server';
import { waitUntil } from '../support/wait';

export async function register(client: Client, service: string, id: string, metadata = {}): Promise<void> {
  await ensurePath(client, `/services/${service}`);
  const record = { service, id, address: '10.0.0.5', port: 8080, secure: false, metadata, registeredAt: Date.now() };
  await client.create(`/services/${service}/${id}`, encodeInstance(record), { ephemeral: true });
}

/** How services, sessions, znodes and their ACLs behave on either kind of server. */
export function describeRegistry(engine: Engine, startServer: () => Promise<TestServer>): void {
  let server: TestServer;
  let platform: Platform;
  let anonymous: Client;

  beforeAll(async () => {
    server = await startServer();
    platform = await startPlatform({ connect: server.connectString });
    anonymous = await connect(server.connectString);
  });

  afterAll(async () => {
    await Promise.all([anonymous?.close(), platform?.stop()]);
    await server?.stop();
  });

  const ids = async (path: string) => (await platform.get(path)).map(({ id }: { id: string }) => id);
  const refusal = (call: Promise<unknown>) => expect(call).rejects.toMatchObject({ code: 'NoAuth' });

  describe('services', () => {
    it('lists an instance from its registration until its session ends, and announces both', async () => {
      const stream = await platform.follow();
      const announcements = () => stream.events.filter((event) => event.topic === 'services');
      const service = await connect(server.connectString);
      await register(service, 'orders', 'one', { zone: 'a' });
      expect(Instance.array().parse(await platform.get('/services/orders/instances'))).toMatchObject([
        { id: 'one', address: '10.0.0.5', port: 8080, status: 'up', sessionId: hex(service.sessionId!) },
      ]);
      await waitUntil('the registration is announced', () => announcements().length > 0);
      expect(announcements()[0]).toEqual({ topic: 'services', names: ['orders'] });

      stream.events.length = 0;
      await service.close();
      expect(await platform.get('/services/orders/instances')).toEqual([]);
      await waitUntil('the departure is announced', () => announcements().length > 0);
      stream.close();
    });

    it('flags a registration that it cannot read, and counts the others', async () => {
      await register(anonymous, 'mixed', 'good');
      await register(anonymous, 'mixed', 'leaving', { instance_status: 'OUT_OF_SERVICE' });
      await anonymous.create('/services/mixed/garbage', '<xml/>');
      const acl = [{ perms: Permission.All, ...digestIdentity('other', 'secret') }];
      await anonymous.create('/services/mixed/hidden', '{}', { acl });
      // No watch reports a znode that its watcher may not read, so only a full read finds this one.
      await platform.restart();
      expect(await platform.get('/services/mixed')).toMatchObject({ total: 4, up: 1, draining: 1, unhealthy: 2 });
      expect(await platform.get('/services/mixed/instances?status=unhealthy')).toMatchObject([
        { id: 'garbage', problem: 'its data is not a JSON object' },
        { id: 'hidden', problem: 'its ACL does not let it be read' },
      ]);
      expect(await ids('/services?status=draining')).toEqual(['mixed']);
      expect(Overview.parse(await platform.get('/overview')).warnings).toEqual([
        expect.stringContaining('/services/mixed/hidden'),
      ]);
      await anonymous.delete('/services/mixed/hidden');
    });

    it('pages, sorts and searches on the server', async () => {
      for (let index = 1; index <= 12; index++)
        await register(anonymous, 'many', `node-${index}`, { odd: `${index % 2}` });
      const page = await platform.request('/services/many/instances?perPage=5&page=2&order=desc');
      expect(page.body.map(({ id }: Instance) => id)).toEqual([7, 6, 5, 4, 3].map((index) => `node-${index}`));
      expect(page.headers.get('x-total-count')).toBe('12');
      expect(await ids('/services/many/instances?q=ODD%3D0&perPage=2')).toEqual(['node-2', 'node-4']);
    });
  });

  it('shows the members, and each session with what it registered', async () => {
    expect(Ensemble.parse(await platform.get('/ensemble'))).toMatchObject({
      engine,
      members: [{ role: 'standalone', address: server.connectString, zxid: expect.stringMatching(/^0x/) }],
    });
    const service = await connect(server.connectString, { sessionTimeoutMs: 30_000 });
    await register(service, 'billing', 'b1');
    const sessions = Session.array().parse(await platform.get('/sessions'));
    expect(sessions.filter(({ own }) => own)).toHaveLength(1);
    expect(sessions.find(({ id }) => id === hex(service.sessionId!))).toMatchObject({
      clientAddress: expect.stringMatching(/^127\.0\.0\.1:\d+$/),
      timeoutMs: 30_000,
      ephemeralCount: 1,
      instances: [{ service: 'billing', id: 'b1' }],
    });
    await service.close();
  });

  describe('the znode browser', () => {
    it('shows data, Stat and ACL, but no password hash', async () => {
      const acl = [
        { perms: Permission.All, ...digestIdentity('ada', 'secret') },
        { perms: Permission.Read | Permission.Admin, scheme: 'world', id: 'anyone' },
      ];
      await anonymous.create('/binary', Buffer.of(0xff, 0), { acl });
      expect(Znode.parse(await platform.get('/znodes?path=/binary'))).toMatchObject({
        data: { encoding: 'base64', value: '/wA=' },
        stat: { dataLength: 2, ephemeralOwner: null },
        acl: [
          { scheme: 'digest', id: 'ada' },
          { scheme: 'world', permissions: ['read', 'admin'] },
        ],
      });
      const children = ZnodeChild.array().parse(await platform.get('/znodes/children?path=/'));
      expect(children.map(({ name }) => name)).toEqual([
        'binary',
        'config',
        'quorate',
        'secrets',
        'services',
        'zookeeper',
      ]);
    });

    it.each(['/quorate', '/quorate/users/admin', '/secrets/application'])('withholds the data of %s', async (path) => {
      expect(await platform.get(`/znodes?path=${path}`)).toMatchObject({ data: null, withheld: expect.any(String) });
    });
  });

  describe('an anonymous client', () => {
    beforeAll(() => platform.publish('guarded', { baseRevision: 0, set: { 'a.b': '1' } }));

    it('on a trusted network reads config, and neither changes it nor reads private znodes', async () => {
      expect((await anonymous.getData('/config/guarded/a/b')).data.toString()).toBe('1');
      await refusal(anonymous.setData('/config/guarded/a/b', '2'));
      await refusal(anonymous.create('/config/guarded/a/c'));
      await refusal(anonymous.create('/config/mine'));
      await refusal(anonymous.delete('/config/guarded/a/b'));
      await refusal(anonymous.delete('/config/application'));
      await refusal(anonymous.getData('/quorate/users/admin'));
      await refusal(anonymous.create('/quorate/logins/mine'));
      await refusal(anonymous.getChildren('/secrets'));
      for (const root of ['/config', '/secrets', '/quorate']) {
        await expect(anonymous.delete(root)).rejects.toMatchObject({
          code: engine === 'quorate' ? 'NoAuth' : 'NotEmpty',
        });
      }
    });

    it('loses all access to existing znodes when its network is no longer trusted, and can regain it', async () => {
      await register(anonymous, 'fenced', 'f1');
      await waitUntil(
        'the open ACL is narrowed, where no path policy makes up for it',
        async () => engine === 'quorate' || (await anonymous.exists('/services/fenced/f1'))?.aversion === 1,
      );

      await platform.restart(['--trusted-networks', '10.0.0.0/8']);
      expect(platform.process.stdout).toContain('clients on 10.0.0.0/8 may register');
      await refusal(anonymous.getData('/config/guarded/a/b'));
      await refusal(anonymous.getChildren('/services'));
      await refusal(anonymous.create('/services/fenced/f2'));
      await refusal(anonymous.setData('/services/fenced/f1', '{}'));

      await platform.restart();
      expect((await anonymous.getData('/config/guarded/a/b')).data.toString()).toBe('1');
      await register(anonymous, 'fenced', 'f2');
      expect(await ids('/services/fenced/instances')).toEqual(['f1', 'f2']);
    });
  });
}
