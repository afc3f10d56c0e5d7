import { Permission } from '@quorate/client';
import { Instance, Override } from '@quorate/contract';
import { Quorate } from '@quorate/sdk';
import { waitUntil } from '../support/wait';
import { DUBBO, put, type Stage, stockJson, stockSees } from './api-instances';

/** Drains, weights and persistent instances, and the rewriting that tells stock consumers. */
export function describeOperator(stage: Stage): void {
  const override = (instance: string, change: object) =>
    stage.platform.change('PATCH', `/services/${instance.replace('/', '/overrides/')}`, {
      reason: 'a test',
      ...change,
    });
  const dataOf = async (instance: string) => (await stage.client.getData(`/services/${instance}`)).data.toString();

  it('drains by instance id: it outlasts a restart and a new registration, and no newcomer inherits it', async () => {
    const { platform, client } = stage;
    await put(client, '/services/pay/p1', stockJson(8001));
    await override('pay/p1', { drained: true, reason: ' Kernel upgrade ' });
    expect(Instance.parse(await platform.get('/services/pay/instances/p1'))).toMatchObject({
      status: 'draining',
      cause: 'operator',
      reason: 'Kernel upgrade',
      override: { drained: true, author: 'admin-token' },
    });
    await stockSees(client, 'pay/p1', false, 'OUT_OF_SERVICE');

    await client.delete('/services/pay/p1');
    await platform.restart();
    await put(client, '/services/pay/newcomer', stockJson(8001));
    expect(Override.array().parse(await platform.get('/services/pay/overrides'))).toMatchObject([
      { id: 'p1', drained: true, registered: false },
    ]);
    await put(client, '/services/pay/p1', stockJson(8001));
    await stockSees(client, 'pay/p1', false, 'OUT_OF_SERVICE');
    expect(await platform.get('/services/pay/instances')).toMatchObject([
      { id: 'newcomer', status: 'up', override: null, rewritten: false },
      { id: 'p1', status: 'draining', rewritten: true },
    ]);
  });

  it('sets a weight beside a drain, lifts each, and audits every change once', async () => {
    const { platform } = stage;
    await override('pay/p1', { weight: 2.5, reason: 'Larger host' });
    expect(await platform.get('/services/pay/instances/p1')).toMatchObject({ weight: 2.5, reason: 'Kernel upgrade' });
    await override('pay/p1', { drained: false, reason: 'Done' });
    expect(await platform.get('/services/pay/instances/p1')).toMatchObject({ weight: 2.5, status: 'up', since: null });
    await override('pay/p1', { weight: null });
    await override('pay/p1', { weight: null });
    expect(await platform.get('/services/pay/overrides')).toEqual([]);
    const rows = await platform.get('/audit?target=pay/p1&order=asc');
    expect(rows).toMatchObject([
      { action: 'instance.drain', actor: 'admin-token', comment: 'Kernel upgrade' },
      { action: 'instance.weight', summary: 'Set the weight to 2.5', comment: 'Larger host' },
      { action: 'instance.undrain', comment: 'Done' },
      { action: 'instance.weight' },
    ]);
    expect((await platform.get(`/audit/${rows[1].id}`)).changes).toEqual([
      { key: 'weight', before: null, after: '2.5' },
    ]);
  });

  it.each([
    ['p1', { drained: true }, 400, 'reason: is required'],
    ['p1', { drained: true, reason: ' ' }, 400, 'reason: must say why'],
    ['p1', { reason: 'x' }, 400, 'must set drained or weight'],
    ['p1', { weight: -1, reason: 'x' }, 400, 'weight'],
    ['typo', { drained: true, reason: 'x' }, 404, 'pay has no instance typo'],
  ])('refuses to override %s with %j', async (id, change, status, detail) => {
    const { body } = await stage.platform.send('PATCH', `/services/pay/overrides/${id}`, change);
    expect(body).toMatchObject({ status, detail: expect.stringContaining(detail) });
  });

  it('reaches subscribers, who show as consumers and cannot forge an override', async () => {
    const { platform, client } = stage;
    const quorate = await Quorate.connect({ connect: platform.connectString, name: 'checkout', cacheDir: false });
    try {
      const list = await quorate.discover('pay');
      await override('pay/p1', { drained: true });
      await waitUntil('the subscriber knows', () => list.all.find(({ id }) => id === 'p1')?.status === 'draining');
      await platform.shows('/services/pay/consumers', [{ kind: 'sdk', app: 'checkout' }]);
    } finally {
      await quorate.close();
    }
    expect(await platform.get('/services/pay')).toMatchObject({ consumerCount: 0, overrideCount: 1 });
    for (const forgery of [
      () => client.delete('/quorate/overrides/pay/p1'),
      () => client.setData('/quorate/overrides/pay/p1', '{}'),
      () => client.create('/quorate/failed-checks/pay'),
      () => client.getChildren('/quorate/checks'),
    ]) {
      await expect(forgery()).rejects.toMatchObject({ code: 'NoAuth' });
    }
  });

  it("undoes only its own write, after a crash too, so an app's own OUT_OF_SERVICE stands", async () => {
    const { platform, client } = stage;
    const plain = stockJson(8002).replace('{', '{"serial":9007199254740993,');
    await put(client, '/services/undo/plain', plain);
    await put(client, '/services/undo/before', stockJson(8003, { instance_status: 'OUT_OF_SERVICE' }));
    await put(client, '/services/undo/during', stockJson(8004));
    const ids = ['plain', 'before', 'during'];
    for (const id of ids) await override(`undo/${id}`, { drained: true });
    for (const id of ids) await stockSees(client, `undo/${id}`, false, 'OUT_OF_SERVICE');

    await platform.kill();
    await client.setData('/services/undo/during', stockJson(8004, { instance_status: 'OUT_OF_SERVICE' }));
    await platform.start();
    for (const id of ids) await override(`undo/${id}`, { drained: false });
    await waitUntil('the node is as it was', async () => (await dataOf('undo/plain')) === plain);
    expect(await platform.get('/services/undo/instances')).toMatchObject([
      { id: 'before', status: 'draining', cause: 'self' },
      { id: 'during', status: 'draining', cause: 'self' },
      { id: 'plain', status: 'up' },
    ]);
    for (const id of ['before', 'during']) await stockSees(client, `undo/${id}`, false, 'OUT_OF_SERVICE');
  });

  it('flags a node that cannot be rewritten, for as long as that matters', async () => {
    const { platform, client } = stage;
    const acl = [{ perms: Permission.Read, scheme: 'world', id: 'anyone' }];
    await put(client, '/services/locked/l1', stockJson(8005), { acl });
    await put(client, '/services/locked/l2', stockJson(8006));
    await override('locked/l1', { drained: true });
    const flags = [{ kind: 'not-rewritable', message: expect.stringContaining('ACL') }];
    await platform.shows('/services/locked/instances/l1', { status: 'draining', rewritten: false, flags });
    expect((await platform.get('/services/locked')).flags).toMatchObject([{ kind: 'not-rewritable' }]);
    await override('locked/l1', { drained: false });
    await platform.shows('/services/locked', { flags: [], trouble: 0 });
  });

  it('adds, edits and removes a persistent instance', async () => {
    const { platform, client } = stage;
    const fields = { address: ' db.test ', port: 5432, metadata: { zone: 'a' } };
    const added = await platform.change('POST', '/services/db/instances', fields);
    expect(added).toMatchObject({ id: 'db.test:5432', address: 'db.test', persistent: true, status: 'up' });
    expect((await platform.send('POST', '/services/db/instances', fields)).status).toBe(409);

    const path = `/services/db/instances/${added.id}`;
    await override(`db/${added.id}`, { drained: true });
    await stockSees(client, `db/${added.id}`, false, 'OUT_OF_SERVICE');
    const { version } = (await client.exists(added.path))!;
    expect(await platform.change('PUT', path, { address: '[::1]', port: 5433 })).toMatchObject({
      address: '::1',
      rewritten: true,
      registeredAt: added.registeredAt,
    });
    expect((await client.exists(added.path))?.version).toBe(version + 1);
    await platform.change('DELETE', path);
    expect((await platform.send('DELETE', path)).status).toBe(404);

    const rows = await platform.get(`/audit?target=db/${added.id}&order=asc`);
    expect(rows).toMatchObject(['add', 'drain', 'edit', 'remove'].map((verb) => ({ action: `instance.${verb}` })));
    expect((await platform.get(`/audit/${rows[2].id}`)).changes).toEqual([
      { key: 'address', before: 'db.test', after: '::1' },
      { key: 'metadata.zone', before: 'a', after: null },
      { key: 'port', before: '5432', after: '5433' },
    ]);
  });

  it('refuses a persistent instance that is malformed, or that would break other consumers', async () => {
    const { platform, client } = stage;
    await put(client, '/services/rpc/r1', stockJson(20880, {}, DUBBO));
    const good = { address: 'db.test', port: 1 };
    for (const [method, path, body, status, detail] of [
      ['POST', 'db/instances', { ...good, address: 'http://db.test' }, 400, 'address: must be a host name'],
      ['POST', 'db/instances', { ...good, address: '0.0.0.0' }, 400, 'wildcard'],
      ['POST', 'db/instances', { ...good, id: 'a/b' }, 400, 'cannot hold "/"'],
      ['POST', 'a%2Fb/instances', good, 400, 'cannot hold "/"'],
      ['POST', 'rpc/instances', good, 409, 'the flavour dubbo3'],
      ['PUT', 'rpc/instances/r1', good, 409, 'has registered itself'],
      ['DELETE', 'rpc/instances/r1', undefined, 409, 'has registered itself'],
    ] as const) {
      const answer = await platform.send(method, `/services/${path}`, body);
      expect(answer.body).toMatchObject({ status, detail: expect.stringContaining(detail) });
    }
  });
}
