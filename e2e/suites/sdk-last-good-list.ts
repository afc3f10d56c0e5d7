import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../support/files';
import { waitUntil } from '../support/wait';
import { type Harness, whileCutOff } from './harness';
import { untilStatuses } from './sdk-statuses';

const orders = { service: 'orders', address: '10.0.0.5', port: 8080 };

export function describeLastGoodList(harness: Harness) {
  /** The only instance goes while the subscriber is cut off. */
  async function missDeparture(emptyGraceMs: number) {
    const provider = await harness.sdk();
    const registration = await provider.register({ ...orders, id: 'a' });
    const proxy = await harness.proxy();
    const quorate = await harness.sdk({ via: proxy, emptyGraceMs });
    const list = await quorate.discover('orders');
    await whileCutOff(quorate.client, proxy, () => registration.deregister());
    return { provider, quorate, list };
  }

  /** A first run, which leaves its list on disk. */
  async function runOnce() {
    const cache = tempDir('lists');
    harness.cleanUp(cache.remove);
    const provider = await harness.sdk();
    const registration = await provider.register({ ...orders, id: 'a' });
    const proxy = await harness.proxy();
    const options = { via: proxy, cacheDir: cache.path };
    const first = await harness.sdk(options);
    const { all } = await first.discover('orders');
    await first.close();
    const startCutOff = () => {
      proxy.cut('partition');
      return harness.sdk({ ...options, connectTimeoutMs: 50, sessionTimeoutMs: 1000 });
    };
    return { provider, registration, proxy, options, all, startCutOff };
  }

  describe('the last good list', () => {
    it('stays, marked stale, when a service is found empty after an outage', async () => {
      const { provider, quorate, list } = await missDeparture(60_000);
      await quorate.discover('another');
      await quorate.client.sync();
      expect([list.stale, list.pick().id]).toEqual([true, 'a']);
      await provider.register({ ...orders, id: 'b' });
      await untilStatuses(list, { b: 'up' });
      expect(list.stale).toBe(false);
    });

    it('gives way to an empty one after the grace period', async () => {
      const { list } = await missDeparture(50);
      await untilStatuses(list, {});
      expect(list.stale).toBe(false);
      expect(() => list.pick()).toThrow('none is registered');
    });

    it('is read from disk by a process that starts in an outage, which then catches up', async () => {
      const { provider, proxy, all, startCutOff } = await runOnce();
      const list = await (await startCutOff()).discover('orders');
      expect([list.stale, list.all]).toEqual([true, all]);
      expect(harness.errors).toMatchObject([{ message: expect.stringContaining('lists on disk. Cannot reach') }]);
      await provider.register({ ...orders, id: 'b' });
      proxy.cut();
      await untilStatuses(list, { a: 'up', b: 'up' });
      expect(list.stale).toBe(false);
    });

    it('is not read from disk while the ensemble answers, and loses an instance that left cleanly', async () => {
      const { registration, options, startCutOff } = await runOnce();
      await registration.deregister();
      const second = await harness.sdk(options);
      expect((await second.discover('orders')).all).toEqual([]);
      await second.close();
      expect((await (await startCutOff()).discover('orders')).all).toEqual([]);
    });

    it('is not taken from a damaged file', async () => {
      const { options, startCutOff } = await runOnce();
      const name = readdirSync(options.cacheDir, { recursive: true, encoding: 'utf8' }).find((one) =>
        /json$/.test(one),
      );
      const file = join(options.cacheDir, name);
      writeFileSync(file, readFileSync(file, 'utf8').replace('8080', '8081'));
      await expect((await startCutOff()).discover('orders')).rejects.toMatchObject({ code: 'ConnectionLoss' });
    });

    it('stays in memory if the disk cannot be written, and says so once', async () => {
      const quorate = await harness.sdk({ cacheDir: __filename });
      const list = await quorate.discover('orders');
      await waitUntil('it says so', () => harness.errors.length > 0);
      await quorate.register({ ...orders, id: 'a' });
      await untilStatuses(list, { a: 'up' });
      await quorate.close();
      expect(harness.errors).toMatchObject([{ message: expect.stringMatching(/not kept on disk.*cacheDir/) }]);
    });
  });
}
