import { digestCredential, digestIdentity, ensurePath, OPEN_ACL, Permission } from '@quorate/client';
import { type ConfigSnapshot, planRelease, readContext } from '@quorate/sdk';
import { waitUntil } from '../support/wait';
import { type Harness, whileCutOff } from './harness';

const PRIVATE = [{ ...digestIdentity('ann', 'secret'), perms: Permission.All }];

export async function release(
  { admin }: Pick<Harness, 'admin'>,
  context: string,
  set: Record<string, string>,
  remove: string[] = [],
) {
  await ensurePath(admin, '/config');
  const base = await readContext(admin, context);
  await admin.multi(planRelease(base, { revision: base.marker.revision + 1, set: Object.entries(set), remove }).ops);
}

export function describeConfig(harness: Harness) {
  describe('config', () => {
    it('merges the four layers, and falls back when a key is removed', async () => {
      await release(harness, 'application', { a: 'shared', b: 'shared', c: 'shared', d: 'shared' });
      await release(harness, 'application,prod', { a: 'shared prod', b: 'shared prod', c: 'shared prod' });
      await release(harness, 'orders', { a: 'own', b: 'own' });
      await release(harness, 'orders,prod', { a: 'own prod' });
      await release(harness, 'orders,test', { d: 'another profile' });
      const config = await (await harness.sdk()).config({ app: 'orders', profile: 'prod' });
      const first = config.current;
      await release(harness, 'orders,prod', {}, ['a']);
      await waitUntil('the release arrives', () => config.current.revisions['orders,prod'] === 2);
      expect({ ...first.values }).toEqual({ a: 'own prod', b: 'own', c: 'shared prod', d: 'shared' });
      expect([config.current.get('a'), config.current.sourceOf('a')]).toEqual(['own', 'orders']);
    });

    it('delivers a release of 2,000 keys once, and nothing for keys that are overridden', async () => {
      const config = await (await harness.sdk()).config({ app: 'orders' });
      const deliveries: number[] = [];
      config.onChange((_, { keys }) => deliveries.push(keys.length));
      const values = Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`g${index % 40}.k${index}`, 'v']));
      await release(harness, 'orders', values);
      await release(harness, 'application', { 'g0.k0': 'overridden' });
      await waitUntil('both have arrived', () => config.current.revisions.application === 1);
      expect(deliveries).toEqual([2000]);
      expect({ ...config.current.values }).toEqual(values);
    });

    it('never shows half of a release, while releases race with reads and reconnects', async () => {
      const proxy = await harness.proxy();
      const keysOf = (revision: number) => Array.from({ length: 30 }, (_, index) => `g${revision + index}.key`);
      const isWhole = (revision: number, values: [string, string][]) =>
        String(values.sort()) ===
        String(
          keysOf(revision)
            .map((key) => [key, revision])
            .sort(),
        );
      const publish = (revision: number) =>
        release(harness, 'orders', Object.fromEntries(keysOf(revision).map((key) => [key, `${revision}`])), [
          `g${revision - 1}.key`,
        ]);
      await publish(1);
      const quorate = await harness.sdk({ via: proxy });
      const snapshots: ConfigSnapshot[] = [];
      const config = await quorate.config({ app: 'orders' });
      config.onChange((snapshot) => snapshots.push(snapshot));
      const reader = await harness.client();
      for (let revision = 2; revision <= 30; revision++) {
        if (revision % 10 === 5) proxy.cut();
        const [state] = await Promise.all([readContext(reader, 'orders'), publish(revision)]);
        expect(isWhole(state.marker.revision, [...state.values])).toBe(true);
      }
      await waitUntil('the last release arrives', () => config.current.revisions.orders === 30);
      const revisions = snapshots.map((snapshot) => snapshot.revisions.orders);
      expect(revisions).toEqual([...new Set(revisions)].sort((first, second) => first - second));
      expect(snapshots.filter(({ revisions, values }) => !isWhole(revisions.orders, Object.entries(values)))).toEqual(
        [],
      );
    });

    it('catches up on a release that it missed', async () => {
      await release(harness, 'orders', { kept: '1', gone: '1' });
      const proxy = await harness.proxy();
      const quorate = await harness.sdk({ via: proxy });
      const config = await quorate.config({ app: 'orders' });
      const changed = new Promise((resolve) => config.onChange((_, { keys }) => resolve(keys)));
      await whileCutOff(quorate.client, proxy, async () => {
        await release(harness, 'orders', { added: '2' }, ['gone']);
        expect([config.stale, config.current.get('gone')]).toEqual([true, '1']);
      });
      expect(await changed).toEqual(['added', 'gone']);
      expect(config.stale).toBe(false);
    });

    it('keeps awkward keys and values exactly', async () => {
      const values = Object.fromEntries([
        ...['a/b', 'a', 'a.b', 'hosts[0]', '.', '..', 'x..y', '.x', '50%', '%2F', '键.😀', '__proto__'].map((key) => [
          key,
          key,
        ]),
        ['empty', ''],
        ['empty.child', ''],
        ['text', '\ufeff 01\r\n\\n '],
      ]);
      await release(harness, 'orders', values);
      const config = await (await harness.sdk()).config({ app: 'orders' });
      expect(Object.entries(config.current.values).sort()).toEqual(Object.entries(values).sort());
    });

    it('hears of an edit made directly on a znode, though another listener throws', async () => {
      await release(harness, 'orders', { 'db.pool.size': '10' });
      const config = await (await harness.sdk()).config({ app: 'orders' });
      config.onChange(() => {
        throw new Error('faulty listener');
      });
      const size = new Promise((resolve) => config.onChange((snapshot) => resolve(snapshot.getNumber('db.pool.size'))));
      await harness.admin.setData('/config/orders/db/pool/size', '20');
      expect(await size).toBe(20);
      await waitUntil('the failure is reported', () => harness.errors[0]?.message === 'faulty listener');
    });

    it('takes a key that it may not read for an error, not a missing key', async () => {
      await release(harness, 'orders', { a: '1', b: '1' });
      const proxy = await harness.proxy();
      const quorate = await harness.sdk({ via: proxy });
      const config = await quorate.config({ app: 'orders' });
      const owner = await harness.client({ auth: [digestCredential('ann', 'secret')] });
      await whileCutOff(quorate.client, proxy, async () => {
        await release(harness, 'orders', { a: '2', b: '2' });
        await owner.setAcl('/config/orders/a', PRIVATE);
      });
      await waitUntil('it is reported', () => harness.errors.length > 0);
      expect([config.stale, { ...config.current.values }]).toEqual([true, { a: '1', b: '1' }]);
      await expect((await harness.sdk()).config({ app: 'orders' })).rejects.toThrow('/config/orders/a');
      await owner.setAcl('/config/orders/a', OPEN_ACL);
      await waitUntil('it recovers', () => !config.stale);
      expect({ ...config.current.values }).toEqual({ a: '2', b: '2' });
    });

    it('does not take a config that it is shut out of for an empty one', async () => {
      await harness.admin.create('/config', '', { acl: PRIVATE });
      await expect((await harness.sdk()).config({ app: 'orders' })).rejects.toMatchObject({ code: 'NoAuth' });
    });
  });
}
