import { type Client, connect, ensurePath } from '@quorate/client';
import { type Engine, Exposure, IssuedCredential, ZnodeAccess } from '@quorate/contract';
import { ACKS_ROOT, Quorate } from '@quorate/sdk';
import type { Platform } from '../support/platform';
import { waitUntil } from '../support/wait';
import { stockJson } from './api-instances';

/** What a credential may do on the wire. The platform must trust no network. */
export function describeCredentials(engine: Engine, stage: { platform: Platform }): void {
  const opened: { close(): Promise<void> }[] = [];
  const secrets: Record<string, string> = {};
  const clientOf = async (credential?: string): Promise<Client> => {
    const auth = credential ? [{ scheme: 'digest', credential }] : [];
    const client = await connect(stage.platform.connectString, { auth, renewSession: false });
    opened.push(client);
    return client;
  };
  const read = async (client: Client, path: string) => (await client.getData(path)).data.toString();
  const expectRefused = async (calls: (() => Promise<unknown>)[]) => {
    for (const call of calls) {
      expect([String(call), await call().catch(({ code }) => code)]).toEqual([String(call), 'NoAuth']);
    }
  };

  beforeAll(async () => {
    const { platform } = stage;
    // One context is older than the credentials and one newer, so both ways to an ACL are tried.
    const publish = (context: string) =>
      platform.change('POST', `/config/${context}/releases`, {
        baseRevision: 0,
        set: { 'db.url': context, 'db.password': `secret of ${context}` },
        secret: { 'db.password': true },
      });
    await Promise.all(['orders', 'application'].map(publish));
    for (const app of ['orders', 'billing']) secrets[app] = await platform.issueCredential(app);
    await Promise.all(['orders,prod', 'orders-2', 'billing'].map(publish));
    // The SDK would make it a container, which could vanish between two tests.
    await ensurePath(await clientOf(secrets.orders), '/services/orders');
  });

  afterEach(() => Promise.all(opened.splice(0).map((client) => client.close())));

  it('lets the SDK register, discover, and read its own and the shared config with their secrets', async () => {
    const [orders, billing] = await Promise.all(
      [secrets.orders, secrets.billing].map((credential) =>
        Quorate.connect({ connect: stage.platform.connectString, credential }),
      ),
    );
    opened.push(orders, billing);
    await orders.register({ service: 'orders', id: 'o1', address: '10.0.0.1', port: 80 });
    const found = await billing.discover('orders');
    expect(found.up).toMatchObject([{ id: 'o1' }]);
    await stage.platform.change('PATCH', '/services/orders/overrides/o1', { drained: true, reason: 'a test' });
    await waitUntil('the drain is seen', () => found.up.length === 0);
    await stage.platform.shows('/services/orders/consumers', [{ kind: 'sdk' }]);
    const config = await orders.config({ app: 'orders', profile: 'prod' });
    expect(config.current.get('db.password')).toBe('secret of orders,prod');
  });

  it("keeps an app from another's config, name and instances, also those that are open to the world", async () => {
    const [orders, billing] = await Promise.all([secrets.orders, secrets.billing].map(clientOf));
    await orders.create('/services/orders/stock', stockJson(8080), { ephemeral: true });
    if (engine === 'zookeeper') {
      await waitUntil('its ACL is narrowed', async () => (await orders.exists('/services/orders/stock'))?.aversion);
    }
    expect(await read(billing, '/services/orders/stock')).toContain('8080');
    expect(await read(billing, '/secrets/application/db/password')).toBe('secret of application');
    expect(await read(orders, '/secrets/orders/db/password')).toBe('secret of orders');
    await expectRefused([
      () => billing.getData('/config/orders/db/url'),
      () => billing.getData('/config/orders,prod/db/url'),
      () => billing.getData('/secrets/orders/db/password'),
      () => billing.getData('/secrets/orders,prod/db/password'),
      () => billing.getChildren('/config'),
      () => billing.create('/services/orders/theirs'),
      () => billing.create('/services/unclaimed'),
      () => billing.setData('/services/orders/stock', ''),
      () => billing.delete('/services/orders/stock'),
      () => billing.setAcl('/services/orders/stock', [{ perms: 31, scheme: 'world', id: 'anyone' }]),
      () => billing.getData('/quorate/credentials/orders'),
      () => orders.getData('/config/orders-2/db/url'),
      () => orders.setData('/config/orders/db/url', ''),
      () => orders.getData('/quorate/access'),
      () => orders.getChildren('/quorate/users'),
    ]);
  });

  it("keeps strangers and other apps from an app's acknowledgements", async () => {
    const sdk = await Quorate.connect({ connect: stage.platform.connectString, credential: secrets.orders });
    opened.push(sdk);
    await sdk.config({ app: 'orders' });
    await stage.platform.shows('/config/orders/acks', { applied: 1 });
    const folder = `${ACKS_ROOT}/orders`;
    const ack = `${folder}/${(await sdk.client.getChildren(folder))[0]}`;
    for (const path of engine === 'zookeeper' ? [folder, ack] : []) {
      await waitUntil('its ACL is narrowed', async () => (await sdk.client.exists(path))?.aversion);
    }
    for (const other of await Promise.all([undefined, secrets.billing].map(clientOf))) {
      await expectRefused([
        () => other.create(`${folder}/forged`),
        () => other.getData(ack),
        () => other.setData(ack, ''),
        () => other.delete(ack),
      ]);
    }
    await stage.platform.change('POST', '/config/orders/releases', { baseRevision: 1, set: { acked: 'yes' } });
    await stage.platform.shows('/config/orders/acks', { revision: 2, applied: 1 });
  });

  it('gives nothing to an anonymous client or a wrong password', async () => {
    for (const client of await Promise.all([undefined, 'orders:wrong'].map(clientOf))) {
      await expectRefused([
        () => client.getChildren('/services'),
        () => client.create('/services/mine'),
        () => client.getData('/config/application/db/url'),
        () => client.getData('/secrets/application/db/password'),
      ]);
    }
  });

  it('tells who can read or write a znode, just as the wire does', async () => {
    const accessAt = async (path: string) =>
      ZnodeAccess.parse(await stage.platform.get(`/znodes/access?path=${path}`)).principals.slice(1);
    for (const path of ['/config/orders/db/url', '/secrets/orders/db/password']) {
      expect(await accessAt(path)).toEqual([{ kind: 'app', name: 'orders', permissions: ['read'] }]);
    }
    expect(await accessAt('/services/orders')).toEqual([
      { kind: 'app', name: 'billing', permissions: ['read'] },
      { kind: 'app', name: 'orders', permissions: ['read', 'write', 'create', 'delete'] },
    ]);
  });

  it('lets an operator edit config and the registry, on the record, and read no secret', async () => {
    const operator = await clientOf(await stage.platform.issueCredential('on-call', 'operator'));
    expect(await operator.getChildren('/config')).toContain('billing');
    await operator.setData('/config/orders-2/db/url', 'edited');
    await stage.platform.shows('/audit?target=orders-2', [{ action: 'config.outside-edit' }, {}]);
    await operator.create('/services/by-hand');
    await operator.delete('/services/by-hand');
    await expectRefused([
      () => operator.getData('/secrets/orders/db/password'),
      () => operator.getChildren('/quorate'),
    ]);
  });

  it('rotates with a grace that runs out or is cut short, and revokes on live connections', async () => {
    const { platform } = stage;
    const paths = ['/config/billing/db/url', '/secrets/billing/db/password', '/secrets/application/db/password'];
    const readable = async (client: Client) =>
      (await Promise.allSettled(paths.map((path) => client.getData(path)))).filter((one) => 'value' in one).length;
    const rotate = async (body?: object) =>
      IssuedCredential.parse(await platform.change('POST', '/credentials/app:billing/rotate', body));

    const first = await clientOf(secrets.billing);
    const rotated = await rotate();
    const second = await clientOf(rotated.secret);
    expect(rotated.previousUntil).not.toBeNull();
    expect([await readable(first), await readable(second)]).toEqual([3, 3]);
    await platform.change('DELETE', '/credentials/app:billing/previous');
    expect([await readable(first), await readable(second)]).toEqual([0, 3]);

    const third = await clientOf((await rotate({ graceSeconds: 1 })).secret);
    await waitUntil('the grace has run out', async () => (await readable(second)) === 0);
    await ensurePath(third, '/services/billing');
    await third.create('/services/billing/b1', stockJson(8080), { ephemeral: true });
    await platform.change('DELETE', '/credentials/app:billing');
    expect(await readable(third)).toBe(0);
    await platform.shows('/services/billing/instances', engine === 'quorate' ? [] : [{ id: 'b1' }]);
    expect(await platform.get('/audit?target=app:billing&order=asc')).toMatchObject(
      ['issue', 'rotate', 'retire', 'rotate', 'retire', 'revoke'].map((verb) => ({ action: `credential.${verb}` })),
    );
  });

  it('refuses a name that is taken or cannot be one, and never shows a password or its hash again', async () => {
    const issue = async (name: string, kind = 'app') =>
      (await stage.platform.send('POST', '/credentials', { name, kind })).status;
    expect(await issue(' orders ')).toBe(409);
    for (const name of ['application', 'orders,prod', 'a/b', '..', '']) expect(await issue(name)).toBe(400);
    expect(await issue('a:b', 'operator')).toBe(400);
    const shown = await Promise.all(
      ['/credentials', '/audit', '/znodes?path=/secrets/orders', '/sessions'].map((path) => stage.platform.get(path)),
    );
    expect(JSON.stringify(shown)).not.toMatch(new RegExp(`${secrets.orders.split(':')[1]}|orders:[\\w+/]{27}=`));
  });

  it('reaches every shared secret when many are issued while releases add keys', async () => {
    const { platform } = stage;
    const names = Array.from({ length: 30 }, (_, index) => `many-${index}`);
    const publishAll = async () => {
      for (const [baseRevision, key] of names.entries()) {
        const release = { baseRevision, set: { [key]: 'x' }, secret: { [key]: true } };
        await platform.change('POST', '/config/application,many/releases', release);
      }
    };
    const [issued] = await Promise.all([
      Promise.all(names.map((name) => platform.issueCredential(name))),
      publishAll(),
    ]);
    for (const client of await Promise.all(issued.map(clientOf))) {
      const values = await Promise.all(names.map((key) => read(client, `/secrets/application,many/${key}`)));
      expect(values).toEqual(names.map(() => 'x'));
    }
  });

  it('lists what is exposed', async () => {
    const { pathPolicy, findings } = Exposure.parse(await stage.platform.get('/exposure'));
    expect([pathPolicy, findings.some((text) => text.includes('sessions stay'))]).toEqual(
      engine === 'quorate' ? [true, false] : [false, true],
    );
  });

  it('reserves its name against a trusted network, also after the last instance has left', async () => {
    const { platform } = stage;
    await platform.restart(['--trusted-networks', 'loopback']);
    const anonymous = await clientOf();
    await anonymous.create('/services/late', '', { container: true });
    await anonymous.create('/services/late/old', stockJson(8080), { ephemeral: true });
    const owner = await clientOf(await platform.issueCredential('late'));
    await expectRefused([
      () => anonymous.create('/services/late/new'),
      () => anonymous.getData('/secrets/application/db/password'),
    ]);
    const { czxid } = (await owner.exists('/services/late'))!;
    await anonymous.close();
    await waitUntil('the container has gone', async () => (await owner.exists('/services/late'))?.czxid !== czxid);
    await waitUntil('its owner registers', () => ensurePath(owner, '/services/late/new').then(() => true));
    // Without the path policy, an owner that made the znode anew has left it open until the API sees it.
    if (engine === 'zookeeper') {
      const isNarrowed = async () =>
        (await owner.getAcl('/services/late')).acl.every(({ scheme }) => scheme !== 'world');
      await waitUntil('the name is reserved again', isNarrowed);
    }
    const stranger = await clientOf();
    await expectRefused([() => stranger.create('/services/late/theirs')]);
  });
}
