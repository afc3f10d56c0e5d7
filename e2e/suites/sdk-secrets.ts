import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inspect } from 'node:util';
import { readTree } from '@quorate/client';
import { planContext, type QuorateOptions, readStoredContext } from '@quorate/sdk';
import { z } from 'zod';
import { tempDir } from '../support/files';
import { waitUntil } from '../support/wait';
import type { Harness } from './harness';
import { FOR_ORDERS, ORDERS, Publisher, PUBLISHER_ONLY } from './sdk-publisher';

const orders = { app: 'orders' };
const credential = ORDERS.text;

export function describeSecrets(harness: Harness) {
  describe('secrets', () => {
    it("reach the app's credential together with the rest of a change set, as one snapshot", async () => {
      const publisher = await Publisher.on(harness);
      const config = await (await harness.sdk({ credential: `${credential}\r\n` })).config(orders);
      const changes: unknown[] = [];
      config.onChange((_, { keys }) => changes.push(keys));
      await publisher.release({
        orders: { 'db.user': 'v2', 'db.password': { secret: 'hunter2' } },
        application: { token: { secret: 'shared' } },
      });
      await waitUntil('it arrives', () => changes.length > 0);
      expect(changes).toEqual([['db.password', 'db.user', 'token']]);
      expect({ ...config.current.values }).toEqual({ 'db.user': 'v2', 'db.password': 'hunter2', token: 'shared' });
      expect(['db.user', 'token'].map((key) => config.current.isSecret(key))).toEqual([false, true]);
      expect(inspect(config.current, { depth: null }) + JSON.stringify(config.current)).not.toContain('hunter2');
    });

    it.each([
      ['an anonymous client', {}],
      ['another identity', { auth: [{ scheme: 'digest', credential: 'other:x' }] }],
    ])("are withheld from %s, which never gets a lower layer's value instead", async (_, options) => {
      const publisher = await Publisher.on(harness);
      await publisher.release({ application: { password: 'default' }, orders: { password: 'plain', user: 'u' } });
      const config = await (await harness.sdk(options)).config(orders);
      const changed = new Promise((resolve) => config.onChange((_, { keys }) => resolve(keys)));
      await publisher.release({ orders: { password: { secret: 'hunter2' } } });
      expect(await changed).toEqual(['password']);
      const { current, stale } = config;
      expect([{ ...current.values }, current.tree, current.withheld]).toEqual([
        { user: 'u' },
        { user: 'u' },
        ['password'],
      ]);
      expect(() => current.get('password', 'fallback')).toThrow(/"password" in orders is a secret.*QUORATE_CREDENTIAL/);
      expect([stale, harness.errors]).toEqual([false, []]);
    });

    it("are not silently replaced by a schema's default", async () => {
      await (await Publisher.on(harness)).release({ orders: { password: { secret: 'hunter2' } } });
      const open = async (password: z.ZodType) =>
        (await harness.sdk()).config({ ...orders, schema: z.object({ password }) });
      await expect(open(z.string())).rejects.toThrow('password: it is a secret that this process may not read');
      await open(z.string().default('dev'));
      expect(harness.errors).toMatchObject([{ message: expect.stringMatching(/lacks secrets.*: password/) }]);
    });

    it('stay secret until an edit says otherwise, and are never in both halves', async () => {
      const publisher = await Publisher.on(harness);
      const { client } = publisher;
      const halves = async () => {
        const { plain, secret } = await readStoredContext(client, 'orders');
        return [[...plain.values.values()], [...secret.values.values()], plain.marker.secretKeys];
      };
      await publisher.release({ orders: { 'a.b': 'open' } });
      await publisher.release({ orders: { 'a.b': { secret: 'open' } } });
      await publisher.release({ orders: { 'a.b': 'hunter2' } });
      expect(await halves()).toEqual([[], ['hunter2'], ['a.b']]);
      expect(
        [...(await readTree(harness.admin, '/config')).values()].map(({ data }) => `${data}`).join(),
      ).not.toContain('hunter2');
      const edits = [{ key: 'a.b', value: 'open', secret: false }];
      const plan = planContext(await readStoredContext(client, 'orders'), { revision: 4, edits });
      await client.multi(plan.ops);
      expect(plan.changes).toEqual([
        { key: 'a.b', before: 'hunter2', after: 'open', wasSecret: true, isSecret: false },
      ]);
      expect(await halves()).toEqual([['open'], [], []]);
    });

    it('are not taken for absent when the credential is wrong', async () => {
      await Publisher.on(harness);
      for (const wrong of ['orders:wrong', 'unknown:right']) {
        await expect(harness.sdk({ credential: wrong })).rejects.toThrow('is no current credential of');
      }
      await expect(harness.sdk({ credential: 'hunter2' })).rejects.toThrow(
        /^Invalid credential \(QUORATE_CREDENTIAL\): it must/,
      );
    });

    it('hold back their whole release from a client that has lost access to them', async () => {
      const publisher = await Publisher.on(harness);
      await publisher.release({ orders: { user: '1', password: { secret: '1' } } });
      const config = await (await harness.sdk({ credential })).config(orders);
      const setAcls = (acl: typeof FOR_ORDERS) =>
        Promise.all(['', '/password'].map((below) => publisher.client.setAcl(`/secrets/orders${below}`, acl)));
      await setAcls(PUBLISHER_ONLY);
      await publisher.release({ orders: { user: '2', password: '2' } });
      await waitUntil('it is reported', () => harness.errors[0]?.message.includes('/secrets/orders'));
      expect([config.stale, { ...config.current.values }]).toEqual([true, { user: '1', password: '1' }]);
      await setAcls(FOR_ORDERS);
      await waitUntil('it recovers', () => !config.stale);
      expect({ ...config.current.values }).toEqual({ user: '2', password: '2' });
    });
  });

  describe('the config on disk', () => {
    async function runOnce() {
      const cache = tempDir('config');
      harness.cleanUp(cache.remove);
      const publisher = await Publisher.on(harness);
      await publisher.release({ orders: { size: '1', password: { secret: 'hunter2' } } });
      await publisher.startCanary('orders', { ids: ['first'] }, { size: '9' });
      const proxy = await harness.proxy();
      const options = { via: proxy, cacheDir: cache.path, credential };
      const first = await harness.sdk(options);
      await first.config({ ...orders, id: 'first' });
      await first.close();
      const startCutOff = (overrides?: QuorateOptions) => {
        proxy.cut('partition');
        return harness.sdk({ ...options, connectTimeoutMs: 50, sessionTimeoutMs: 500, ...overrides });
      };
      return { cache, publisher, proxy, options, startCutOff };
    }

    it('starts a service in an outage, on the stable release and marked stale, which then catches up', async () => {
      const { publisher, proxy, startCutOff } = await runOnce();
      await publisher.release({ orders: { size: '2' } });
      const config = await (await startCutOff({ sessionTimeoutMs: 1500 })).config(orders);
      expect([config.stale, { ...config.current.values }]).toEqual([true, { size: '1', password: 'hunter2' }]);
      const changed = new Promise((resolve) => config.onChange((_, { keys }) => resolve(keys)));
      proxy.cut();
      expect(await changed).toEqual(['size']);
      expect([config.stale, config.current.get('size')]).toEqual([false, '2']);
    });

    it('has mode 0600, and opens only with the credential that saved it', async () => {
      const { cache, startCutOff } = await runOnce();
      const names = readdirSync(cache.path, { recursive: true, encoding: 'utf8' });
      const files = names.filter((name) => name.endsWith('.json')).map((name) => join(cache.path, name));
      expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600]);
      expect(readFileSync(files[0], 'utf8')).not.toContain('hunter2');
      for (const other of ['', 'orders:wrong']) {
        await expect((await startCutOff({ credential: other })).config(orders)).rejects.toMatchObject({
          code: 'ConnectionLoss',
        });
      }
    });

    it('is not read while the ensemble answers (complaint 10), unless the release fails the schema', async () => {
      const { publisher, options } = await runOnce();
      await publisher.release({ orders: { size: 'many' } });
      const schema = z.object({ size: z.coerce.number() });
      const typed = await (await harness.sdk(options)).config({ ...orders, schema });
      expect([typed.stale, typed.current.typed]).toEqual([true, { size: 1 }]);
      await publisher.untilAcks([{ applied: { revisions: { orders: 1 } }, rejected: { revisions: { orders: 2 } } }]);
      const config = await (await harness.sdk(options)).config(orders);
      expect([config.stale, config.current.get('size')]).toEqual([false, 'many']);
    });
  });
}
