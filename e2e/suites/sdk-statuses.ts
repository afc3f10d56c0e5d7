import { type Client, digestCredential, digestIdentity, ensurePath, parentPath, Permission } from '@quorate/client';
import {
  CONSUMERS_ROOT,
  encodeFailedCheck,
  encodeOverride,
  failedCheckPath,
  type InstanceList,
  overridePath,
  OVERRIDES_ROOT,
  providersPath,
  RegistryView,
} from '@quorate/sdk';
import { waitUntil } from '../support/wait';
import type { Harness } from './harness';

const orders = { service: 'orders', address: '10.0.0.5', port: 8080 };

export async function put(client: Client, path: string, data: string) {
  await ensurePath(client, parentPath(path));
  await client.create(path, data);
}

export const drain = (client: Client, id: string, fields = {}) =>
  put(
    client,
    overridePath('orders', id),
    encodeOverride({ drained: true, weight: null, reason: 'bad disk', by: 'ann', at: 1, ...fields }),
  );

/** Makes the write that the API would make for an instance. */
export async function rewrite(client: Client, id: string) {
  const view = await RegistryView.open(client, { service: 'orders' });
  await view.sync();
  const write = view.services.get('orders').rewriteFor(id);
  view.close();
  if (write !== null && 'data' in write) await client.setData(write.path, write.data, { version: write.version });
  return write;
}

export const untilStatuses = (list: InstanceList, expected: Record<string, string>) =>
  waitUntil(`the statuses are ${JSON.stringify(expected)}`, () => {
    expect(Object.fromEntries(list.all.map(({ id, status }) => [id, status]))).toEqual(expected);
    return true;
  });

export function describeStatuses(harness: Harness) {
  const read = async (id: string) =>
    JSON.parse((await harness.admin.getData(`/services/orders/${id}`)).data.toString());
  const failCheck = (id: string) =>
    put(harness.admin, failedCheckPath('orders', id), encodeFailedCheck({ ...orders, reason: 'HTTP 500', at: 1 }));

  async function twoInstances() {
    const quorate = await harness.sdk();
    const first = await quorate.register({ ...orders, id: 'a' });
    await quorate.register({ ...orders, id: 'b' });
    return { quorate, first, list: await (await harness.sdk()).discover('orders') };
  }

  describe('statuses', () => {
    it('keeps a drain for an id that registers again, and not for a newcomer at its address', async () => {
      const { quorate, first, list } = await twoInstances();
      await drain(harness.admin, 'a');
      await drain(harness.admin, 'b', { drained: false, weight: 3 });
      await untilStatuses(list, { a: 'draining', b: 'up' });
      await first.deregister();
      await quorate.register({ ...orders, id: 'newcomer' });
      await quorate.register({ ...orders, id: 'a' });
      await untilStatuses(list, { a: 'draining', b: 'up', newcomer: 'up' });
      expect(list.all.find(({ id }) => id === 'a')).toMatchObject({ cause: 'operator', reason: 'bad disk' });
      expect(Array.from({ length: 4 }, () => list.pick().id).sort()).toEqual(['b', 'b', 'b', 'newcomer']);
      await harness.admin.delete(overridePath('orders', 'a'));
      await untilStatuses(list, { a: 'up', b: 'up', newcomer: 'up' });
    });

    it('falls back on the unhealthy when none is up, in picking and in rewriting', async () => {
      const { list } = await twoInstances();
      await failCheck('a');
      await untilStatuses(list, { a: 'unhealthy', b: 'up' });
      expect(list.available).toMatchObject([{ id: 'b' }]);
      expect(await rewrite(harness.admin, 'a')).toMatchObject({ withheld: true });
      await failCheck('b');
      await untilStatuses(list, { a: 'unhealthy', b: 'unhealthy' });
      expect([list.up, [list.pick().id, list.pick().id].sort()]).toEqual([[], ['a', 'b']]);
      expect(await rewrite(harness.admin, 'a')).toMatchObject({ withheld: false });
      expect(await rewrite(harness.admin, 'b')).toBeNull();
    });

    it("leaves the platform's rewrite in place when it updates its entry", async () => {
      const { first, list } = await twoInstances();
      await failCheck('a');
      await rewrite(harness.admin, 'a');
      await first.setMetadata({ version: '2' });
      await first.setHealth(true);
      expect(await read('a')).toMatchObject({
        enabled: false,
        payload: { metadata: { instance_status: 'OUT_OF_SERVICE', version: '2' } },
      });
      await harness.admin.delete(failedCheckPath('orders', 'a'));
      await waitUntil('it is up, though still withheld', () => list.up[0].metadata.version === '2');
      await rewrite(harness.admin, 'a');
      expect((await read('a')).payload.metadata).toEqual({ instance_status: 'UP', version: '2' });
    });

    it('repairs its entry when a rewrite that was meant for its predecessor lands on it', async () => {
      const { admin } = harness;
      await twoInstances();
      await failCheck('a');
      const view = await RegistryView.open(admin);
      const late = view.services.get('orders').rewriteFor('a') as { path: string; data: string; version: number };
      await (await harness.sdk()).register({ ...orders, id: 'a', port: 9090 });
      await admin.setData(late.path, late.data, { version: late.version });
      await waitUntil('it has its own port again', async () => (await read('a')).port === 9090);
    });

    it('heeds the rewrite where it may not read overrides', async () => {
      const platform = await harness.client({ auth: [digestCredential('platform', 'secret')] });
      const acl = [{ ...digestIdentity('platform', 'secret'), perms: Permission.All }];
      await ensurePath(platform, parentPath(overridePath('orders', 'a')), { acl });
      const { list } = await twoInstances();
      await platform.create(overridePath('orders', 'a'), '{"drained":true}', { acl });
      await rewrite(platform, 'a');
      await untilStatuses(list, { a: 'draining', b: 'up' });
      await expect(harness.admin.getData(OVERRIDES_ROOT)).rejects.toMatchObject({ code: 'NoAuth' });
    });

    it('is never up before its own check passes, and takes no notice of a single failure', async () => {
      const list = await (await harness.sdk()).discover('orders');
      const seen: string[] = [];
      list.onChange(() => seen.push(`${list.all[0]?.status} ${list.all[0]?.reason}`));
      let outcomes: (() => unknown)[] = [];
      let usual = (): unknown => Promise.reject(new Error('warming up'));
      const healthCheck = () => (outcomes.shift() ?? usual)();
      await (await harness.sdk()).register({ ...orders, id: 'a', healthCheck, healthIntervalMs: 20 });
      await untilStatuses(list, { a: 'unhealthy' });
      expect((await read('a')).payload.metadata.instance_status).toBe('UP');
      usual = () => undefined;
      await untilStatuses(list, { a: 'up' });
      outcomes = [() => false, usual, () => false, usual];
      await waitUntil('the hiccups are over', () => outcomes.length === 0);
      usual = () => new Promise(() => undefined);
      await waitUntil('it hangs', () => list.all[0].reason?.includes('took'));
      expect(seen).toEqual(['unhealthy warming up', 'up null', 'unhealthy Its check took over 20 ms']);
    });

    it('registers in its zone, and calls that zone first', async () => {
      const [east, west] = [await harness.sdk({ zone: 'east' }), await harness.sdk({ zone: 'west' })];
      await west.register({ ...orders, id: 'w' });
      const local = await east.register({ ...orders, id: 'e' });
      await local.setMetadata({ version: '2' });
      const list = await east.discover('orders');
      expect([list.pick().id, list.pick().id]).toEqual(['e', 'e']);
      await local.setHealth(false, 'no database');
      await untilStatuses(list, { w: 'up', e: 'unhealthy' });
      expect([list.pick().id, list.all[1].reason]).toEqual(['w', 'no database']);
    });

    it('reads each flavour alone, and shows that a service mixes them', async () => {
      const { admin } = harness;
      const view = await RegistryView.open(admin);
      await (await harness.sdk()).register({ ...orders, id: 'spring' });
      const payload = { '@class': 'org.apache.dubbo.registry.zookeeper.ZookeeperInstance', id: null, metadata: {} };
      await admin.create('/services/orders/10.0.0.5:8080', JSON.stringify({ ...orders, payload }));
      await admin.create('/services/orders/curator', JSON.stringify({ ...orders, payload: null }));
      await admin.create('/services/orders/bad', '10.0.0.5');
      await put(admin, `${providersPath('orders')}/${encodeURIComponent('dubbo://10.0.0.6:20880/orders')}`, '');
      await put(admin, '/dubbo/mapping/providers', 'an interface of that name');
      await view.sync();
      expect([...view.services.keys()]).toEqual(['orders']);
      expect(view.services.get('orders').flavours).toEqual(['curator', 'dubbo2', 'dubbo3', 'spring']);

      const list = await (await harness.sdk()).discover('orders');
      expect([list.up.length, list.problems.map(({ id }) => id)]).toEqual([4, ['bad']]);
      const { id } = list.up.find(({ flavour }) => flavour === 'dubbo2');
      await drain(admin, id);
      expect(await rewrite(admin, id)).toEqual({ problem: expect.stringContaining('Dubbo 2') });
    });

    it('discovers a service whose list of names is over 1 MiB, and measures that list', async () => {
      const { admin } = harness;
      const names = Array.from({ length: 300 }, (_, port) =>
        encodeURIComponent(`dubbo://10.0.0.6:${port + 1}/orders?methods=${'m'.repeat(4000)}`),
      );
      await ensurePath(admin, providersPath('orders'));
      await Promise.all(names.map((name) => admin.create(`${providersPath('orders')}/${name}`)));
      expect((await (await harness.sdk()).discover('orders')).up).toHaveLength(300);
      const service = (await RegistryView.open(admin)).services.get('orders');
      expect(service.listingBytes).toBe(names.join('').length + 4 * 300);
      expect(service.listingBytes).toBeGreaterThan(1 << 20);
    });

    it('shows as a consumer once the platform has made room, which it never does itself', async () => {
      const { admin } = harness;
      const quorate = await harness.sdk();
      await quorate.discover('payments');
      await quorate.register(orders);
      expect(await admin.exists('/quorate')).toBeNull();
      const view = await RegistryView.open(admin, { consumers: true });
      const consumers = () => [...(view.services.get('payments')?.consumers.values() ?? [])];
      await ensurePath(admin, CONSUMERS_ROOT);
      await waitUntil('it shows', () => consumers().length === 1);
      expect(consumers()).toMatchObject([{ name: 'orders', pid: process.pid }]);
      await quorate.close();
      await view.sync();
      expect([consumers(), harness.errors]).toEqual([[], []]);
    });
  });
}
