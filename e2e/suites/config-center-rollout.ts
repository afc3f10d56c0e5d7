import { AckReport, Canary, IssuedWebhook } from '@quorate/contract';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import { z } from 'zod';
import { waitUntil } from '../support/wait';
import type { ConfigCenter } from './config-center';

export function describeRollout(center: ConfigCenter): void {
  const { release, values } = center;

  describe('instances', () => {
    let configs;
    const sizes = () => configs.map((config) => config.current.get('size')).join();
    const startCanary = async (size: string, canary: object) => {
      const baseRevision = (await center.platform.get('/config/feed')).revision;
      const request = { releases: [{ context: 'feed', baseRevision, set: { size } }], canary };
      return Canary.parse((await center.platform.change('POST', '/change-sets', request)).canary);
    };

    beforeAll(async () => {
      await release('feed', { set: { size: '1' } });
      const instance = async (id: string, zone: string, most: number) => {
        const schema = z.object({ size: z.coerce.number().max(most) });
        return (await center.connect({ onError: () => undefined })).config({
          app: 'feed',
          id,
          metadata: { zone },
          schema,
        });
      };
      configs = await Promise.all([instance('a', 'east', 100), instance('b', 'west', 100), instance('c', 'west', 10)]);
    });

    it('acknowledge a release live, or say why they reject it', async () => {
      const stream = await center.platform.follow();
      await release('feed', { set: { size: '50' } });
      await center.platform.shows('/config/feed/acks', { revision: 2, total: 3, applied: 2, rejected: 1, pending: 0 });
      const [worst] = AckReport.parse(await center.platform.get('/config/feed/acks')).instances;
      expect(worst).toMatchObject({
        id: 'c',
        status: 'rejected',
        revision: 1,
        reason: expect.stringContaining('size'),
      });
      await waitUntil('the event comes', () => stream.events.some((event) => event.topic === 'acks'));
      stream.close();
      await release('feed', { set: { size: '2' } });
    });

    it('get a canary only if selected, while stock clients stay on the stable release', async () => {
      const { id } = await startCanary('3', { ids: ['a'] });
      await center.platform.shows('/config/feed/acks?canary=true', { canary: id, total: 1, applied: 1 });
      await waitUntil('only one has it', () => sizes() === '3,2,2');
      expect(String((await (await center.connect()).client.getData('/config/feed/size')).data)).toBe('2');
      expect((await center.platform.publish('feed', { baseRevision: 3, set: { size: '9' } })).status).toBe(409);

      await center.platform.change('PUT', `/config/feed/canary/${id}`, { metadata: { zone: 'west' } });
      await waitUntil('the others have it', () => sizes() === '2,3,3');
      expect(await center.platform.change('POST', `/config/feed/canary/${id}/promote`)).toMatchObject({ revision: 4 });
      await waitUntil('all have it', () => sizes() === '3,3,3');
      expect((await center.platform.send('POST', `/config/feed/canary/${id}/abort`)).status).toBe(409);
    });

    it('abort a canary by rejecting it', async () => {
      await startCanary('50', { percent: 100 });
      await center.platform.shows('/config/feed', { hasCanary: false, revision: 4 });
      await waitUntil('all are back', () => sizes() === '3,3,3');
      expect(await center.platform.get('/audit?target=feed&action=config.canary-abort')).toMatchObject([
        { actor: null, comment: expect.stringMatching(/^The instance c of feed rejected the canary: size/) },
      ]);
      expect(await values('feed')).toEqual({ size: '3' });
    });
  });

  describe('a webhook', () => {
    const calls: { path: string; headers: Record<string, string>; body: string }[] = [];
    const receiver = createServer(async (request, response) => {
      calls.push({ path: request.url!, headers: request.headers as Record<string, string>, body: await text(request) });
      const fails = request.url === '/down' || (request.url === '/flaky' && callsTo('/flaky').length === 1);
      response.writeHead(fails ? 302 : 204, { location: '/elsewhere' }).end();
    });
    const callsTo = (path: string) => calls.filter((call) => call.path === path);
    const add = async (path: string, settings?: object) => {
      const url = `http://127.0.0.1:${(receiver.address() as AddressInfo).port}${path}`;
      return IssuedWebhook.parse(await center.platform.change('POST', '/webhooks', { url, app: 'news', ...settings }));
    };

    beforeAll(() => once(receiver.listen(0, '127.0.0.1'), 'listening'));
    afterAll(() => void receiver.close());

    it('is called in order, signed, without values, and again after a failure, up to its bound', async () => {
      const [flaky, down] = [await add('/flaky'), await add('/down', { maxAttempts: 2 })];
      await release('weather', { set: { a: '1' } });
      const first = await release('news', { set: { title: 'a value' }, comment: 'First' });
      await center.platform.shows('/webhooks?q=down', [
        { queued: 0, abandoned: 1, lastAttempt: { failure: 'It answered 302' } },
      ]);
      await center.platform.change('DELETE', `/webhooks/${down.id}`);
      await release('news,prod', { set: { title: 'a value' } });
      await center.platform.shows('/webhooks', [{ queued: 0, abandoned: 0, lastAttempt: { failure: null } }]);

      const verified = callsTo('/flaky').map(({ body, headers }) => new Webhook(flaky.secret).verify(body, headers));
      const data = { id: first.id, context: 'news', revision: 1, author: 'admin-token', comment: 'First' };
      expect(verified).toMatchObject([{ data }, { data }, { type: 'config.release', data: { profile: 'prod' } }]);
      expect([callsTo('/down').length, callsTo('/elsewhere').length]).toEqual([2, 0]);
      expect(JSON.stringify(calls)).not.toContain('a value');
      expect(JSON.stringify(await center.platform.get('/webhooks'))).not.toContain(flaky.secret);
    });
  });
}
