import {
  ackStatus,
  type LiveConfig,
  planCanaryAbort,
  planCanarySelector,
  planContext,
  readContext,
  readStoredContext,
} from '@quorate/sdk';
import type { StandardSchemaV1 } from '@standard-schema/spec';
import { z } from 'zod';
import { waitUntil } from '../support/wait';
import { type Harness, whileCutOff } from './harness';
import { aclAt, ORDERS, Publisher } from './sdk-publisher';

const app = 'orders';
const schema = z.object({ pool: z.object({ size: z.coerce.number().max(10) }) });

const untilSizes = (configs: Pick<LiveConfig, 'current'>[], sizes: string) =>
  waitUntil(`the sizes are ${sizes}`, () => configs.map(({ current }) => current.get('pool.size')).join() === sizes);

export function describeRollout(harness: Harness) {
  async function published() {
    const publisher = await Publisher.on(harness);
    await publisher.release({ orders: { 'pool.size': '1' } });
    return publisher;
  }

  describe('a schema', () => {
    it('types the values, keeps the last good snapshot, and acknowledges either outcome', async () => {
      const publisher = await published();
      const quorate = await harness.sdk({ zone: 'eu' });
      const config = await quorate.config({ app, profile: 'prod', schema });
      const { id } = (await quorate.register({ service: app, port: 80, metadata: { version: '2' } })).instance;
      const changes: unknown[] = [];
      config.onChange(({ typed }, { keys }) => changes.push([typed.pool.size, keys]));

      await publisher.release({ orders: { 'pool.size': '11', other: 'x' } });
      const rejected = { revisions: { orders: 2 }, reason: expect.stringMatching(/^pool.size: Too big/) };
      const [ack] = await publisher.untilAcks([
        { app, profile: 'prod', id, metadata: { zone: 'eu', version: '2' }, rejected },
      ]);
      expect([1, 2, 3].map((revision) => ackStatus(ack, { context: app, revision }))).toEqual([
        'applied',
        'rejected',
        'pending',
      ]);
      expect(ackStatus(ack, { context: 'orders,test', revision: 1 })).toBeNull();
      expect([config.stale, config.rejection, config.current.get('other')]).toEqual([
        true,
        ack.rejected.reason,
        undefined,
      ]);
      expect(harness.errors).toMatchObject([{ message: expect.stringContaining('keeps its last good config') }]);
      await expect((await harness.sdk()).config({ app, schema })).rejects.toThrow('does not fit the schema. pool.size');

      await publisher.release({ orders: { 'pool.size': '3' } });
      await publisher.untilAcks([{ applied: { revisions: { orders: 3 } }, rejected: null }]);
      expect([changes, config.stale, config.rejection]).toEqual([[[3, ['other', 'pool.size']]], false, null]);
      await expect(quorate.config({ app, profile: 'prod', schema: z.object({}) })).rejects.toThrow('already open');
    });

    it('may take its time, and still sees the releases in order', async () => {
      const publisher = await published();
      let letGo: (value?: unknown) => void;
      const validate = async (value) => {
        if (value.pool.size === '2') await new Promise((resolve) => (letGo = resolve));
        return { value };
      };
      const slow: StandardSchemaV1 = { '~standard': { version: 1, vendor: 'test', validate } };
      const quorate = await harness.sdk();
      const config = await quorate.config({ app, schema: slow });
      const untyped = await quorate.config({ app, profile: 'other' });
      const sizes: string[] = [];
      config.onChange((snapshot) => sizes.push(snapshot.get('pool.size')));
      await publisher.release({ orders: { 'pool.size': '2' } });
      await waitUntil('the schema is at work', () => letGo !== undefined);
      await publisher.release({ orders: { 'pool.size': '3' } });
      await untilSizes([config, untyped], '1,3');
      letGo();
      await untilSizes([config], '3');
      expect(sizes).toEqual(['2', '3']);
    });
  });

  describe('a listener', () => {
    it('misses no release that comes while it starts (complaint 11)', async () => {
      const publisher = await published();
      const sdks = await Promise.all([2, 3, 4, 5, 6, 7].map(() => harness.sdk()));
      for (const [index, quorate] of sdks.entries()) {
        const release = publisher.release({ orders: { 'pool.size': `${index + 2}` } });
        for (let roundTrips = 0; roundTrips < index; roundTrips++) await quorate.client.exists('/');
        const [config] = await Promise.all([quorate.config({ app }), release]);
        await untilSizes([config], `${index + 2}`);
      }
    });

    it('acknowledges what it missed in an outage, and leaves no acknowledgement behind', async () => {
      const publisher = await published();
      const proxy = await harness.proxy();
      const quorate = await harness.sdk({ via: proxy });
      await Promise.all([quorate.config({ app }), (await harness.sdk()).config({ app, id: 'z' })]);
      await whileCutOff(quorate.client, proxy, () => publisher.release({ application: { a: '1' } }));
      const applied = { revisions: { orders: 1, application: 1 } };
      await publisher.untilAcks([{ applied }, { applied }]);
      await quorate.close();
      await publisher.untilAcks([{ id: 'z' }]);
    });
  });

  describe('a canary', () => {
    it('reaches whom it selects, widens, and is promoted without a step back', async () => {
      const publisher = await published();
      const { client } = publisher;
      const sdks = await Promise.all([1, 2, 3].map(() => harness.sdk({ credential: ORDERS.text })));
      const configs = await Promise.all(sdks.map((quorate, index) => quorate.config({ app, id: 'abc'[index] })));
      const seen: unknown[] = [];
      configs[0].onChange(({ values }) => seen.push({ ...values }));
      const selector = { ids: ['a'], metadata: { ring: '0' } };
      const canary = await publisher.startCanary(app, selector, { 'pool.size': '2', key: { secret: 'hunter2' } });
      await untilSizes(configs, '2,1,1');
      expect([...(await readContext(harness.admin, app)).values]).toEqual([['pool.size', '1']]);
      expect(`${canary.plainNode.data}`).not.toContain('hunter2');

      await (await sdks[1].register({ service: app, port: 80 })).setMetadata({ ring: '0' });
      await untilSizes(configs, '2,2,1');
      const [on, off] = [{ applied: { canaries: { orders: canary.id } } }, {}];
      const acks = await publisher.untilAcks([on, on, off]);
      expect(acks.map((ack) => ackStatus(ack, { context: app, canary: canary.id }))).toEqual([
        'applied',
        'applied',
        'pending',
      ]);

      await client.multi(planCanarySelector(canary, { percent: 100 }));
      await untilSizes(configs, '2,2,2');
      const anonymous = await (await harness.sdk()).config({ app });
      expect([anonymous.current.get('pool.size'), anonymous.current.withheld]).toEqual(['2', ['key']]);

      const base = await readStoredContext(client, app);
      const release = planContext(base, { revision: 2, edits: canary.edits, aclAt });
      await client.multi([...release.ops, ...planCanaryAbort(await publisher.canaryOf(app))]);
      await waitUntil('it is stable', () => configs[0].current.revisions.orders === 2);
      expect([seen, configs[0].current.canaries]).toEqual([[{ 'pool.size': '2', key: 'hunter2' }], {}]);
      expect([await publisher.canaryOf(app), await client.getChildren('/quorate/canary-secrets')]).toEqual([null, []]);
    });

    it('is rejected by an instance that goes on following stable releases, or that starts during it', async () => {
      const publisher = await published();
      const early = await (await harness.sdk()).config({ app, schema });
      const canary = await publisher.startCanary(app, { percent: 100 }, { 'pool.size': '99' });
      const late = await (await harness.sdk()).config({ app, schema });
      const rejection = { rejected: { canaries: { orders: canary.id } } };
      const [ack] = await publisher.untilAcks([rejection, rejection]);
      expect(ackStatus(ack, { context: app, canary: canary.id })).toBe('rejected');
      await publisher.release({ orders: { 'pool.size': '2' } });
      await untilSizes([early, late], '2,2');
      expect(early.stale).toBe(false);
      await publisher.client.multi(planCanaryAbort(canary));
      await publisher.untilAcks([{ rejected: null }, { rejected: null }]);
    });

    it('is taken back by an abort, which cannot hit the next one', async () => {
      const publisher = await published();
      const config = await (await harness.sdk()).config({ app });
      const first = await publisher.startCanary(app, { percent: 100 }, { 'pool.size': null });
      await untilSizes([config], '');
      await expect(publisher.startCanary(app, {}, {})).rejects.toMatchObject({ code: 'NodeExists' });
      await publisher.client.multi(planCanaryAbort(first));
      await untilSizes([config], '1');
      await publisher.startCanary(app, {}, { 'pool.size': '3' });
      for (const stale of [planCanaryAbort(first), planCanarySelector(first, { percent: 100 })]) {
        await expect(publisher.client.multi(stale)).rejects.toMatchObject({ code: 'NoNode' });
      }
    });
  });
}
