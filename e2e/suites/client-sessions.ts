import { connect } from '@quorate/client';
import { freePort } from '../support/ports';
import { waitUntil } from '../support/wait';
import { type Harness, losingReply, SHORT_SESSION_MS, untilState } from './harness';

export function describeSessions(harness: Harness) {
  describe('sessions', () => {
    it('moves to another address with its session and its ephemeral znodes', async () => {
      const proxies = [await harness.proxy(), await harness.proxy()];
      const addresses = [`127.0.0.1:${await freePort()}`, ...proxies.map((proxy) => proxy.connectString)];
      const client = await connect(addresses.join(', ') + harness.chroot);
      harness.cleanUp(() => client.close());
      const { stat } = await client.create('/mine', '', { ephemeral: true });
      const firstPort = client.server.port;
      await proxies.find((proxy) => proxy.connectString.endsWith(`:${firstPort}`)).stop();
      expect((await client.getData('/mine')).stat).toEqual(stat);
      expect(client.server.port).not.toBe(firstPort);
      expect(client.sessionId).toBe(stat.ephemeralOwner);
    });

    it('keeps its session through a restart of the server', async () => {
      const client = await harness.client({ sessionTimeoutMs: 60_000 });
      const { stat } = await client.create('/mine', '', { ephemeral: true });
      await harness.server.halt();
      await untilState(client, 'suspended');
      const write = client.setData('/mine', 'made during the outage');
      await harness.server.resume();
      expect(await write).toMatchObject({ version: 1, ephemeralOwner: stat.ephemeralOwner });
    });

    it('says that a write whose reply was lost has an unknown outcome, and does not repeat it', async () => {
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy });
      const write = losingReply(
        proxy,
        () => client.create('/job-', '', { sequential: true }),
        () => harness.admin.exists('/job-0000000000'),
      );
      await expect(write).rejects.toMatchObject({ code: 'ConnectionLoss', outcome: 'unknown' });
      expect(await client.getChildren('/')).toEqual(['job-0000000000']);
    });

    it('declares its session lost during a partition, and opens a new one with the old watches', async () => {
      const proxy = await harness.proxy();
      const client = await harness.client({ via: proxy, sessionTimeoutMs: SHORT_SESSION_MS });
      const states: string[] = [];
      const events: string[] = [];
      client.onStateChange((state) => states.push(state));
      const { stat } = await client.create('/mine', '', { ephemeral: true });
      await client.exists('/mine', { watch: ({ type }) => events.push(type) });
      proxy.mode = 'partition';
      await untilState(client, 'lost');
      await waitUntil('the server expires it', async () => (await harness.admin.exists('/mine')) === null);
      proxy.cut();
      await client.connected();
      await client.sync();
      expect(states).toEqual(['suspended', 'lost', 'connected']);
      expect(client.sessionId).not.toBe(stat.ephemeralOwner);
      expect(events).toEqual(['deleted']);
    });

    it('finishes earlier requests on close, and refuses later ones', async () => {
      const client = await harness.client();
      const write = client.create('/last');
      const closed = client.close();
      await expect(client.create('/late')).rejects.toMatchObject({ code: 'Closed', outcome: 'failed' });
      await Promise.all([write, closed]);
      expect(await harness.admin.getChildren('/')).toEqual(['last']);
    });
  });
}
