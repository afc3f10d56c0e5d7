import { type Client, connect } from '@quorate/client';
import type { Session } from '@quorate/contract';
import { type Answer, type Platform, startPlatform } from '../support/platform';
import { type Proxy, startProxy } from '../support/proxy';
import type { TestServer } from '../support/test-server';
import { waitUntil } from '../support/wait';
import { register } from './api-registry';

/** How the API behaves, on either kind of server, when the network between them fails. */
export function describeOutages(startServer: () => Promise<TestServer>): void {
  let server: TestServer;
  let proxy: Proxy;
  let platform: Platform;
  let anonymous: Client;

  beforeAll(async () => {
    server = await startServer();
    proxy = await startProxy(server.port);
    platform = await startPlatform({ connect: proxy.connectString });
    anonymous = await connect(server.connectString);
  });

  afterAll(async () => {
    await Promise.all([anonymous?.close(), platform?.stop()]);
    await Promise.all([proxy?.stop(), server?.stop()]);
  });

  /** Starts a release, and puts the network into `mode` at the moment that its multi reaches the proxy. */
  async function publishInto(mode: 'mute' | 'partition', context: string): Promise<{ answer: Promise<Answer> }> {
    const value = `value of ${context}`;
    const arrivals = jest.spyOn(proxy.sent, 'push').mockImplementation((chunk) => {
      if (chunk.includes(value)) proxy.mode = mode;
      return 1;
    });
    const answer = platform.publish(context, { baseRevision: 0, set: { key: value } });
    await waitUntil('the multi is sent', () => proxy.mode === mode);
    arrivals.mockRestore();
    if (mode === 'mute') await waitUntil('it is committed', () => anonymous.exists(`/config/${context}/key`));
    return { answer };
  }

  it.each([
    ['its answer', 'mute'],
    ['the multi itself', 'partition'],
  ] as const)('acknowledges a release, made once, when a broken connection loses %s', async (_, mode) => {
    const { answer } = await publishInto(mode, mode);
    proxy.cut();
    const { status, body } = await answer;
    expect([status, body.revision]).toEqual([201, 1]);
    expect(await platform.get(`/audit?target=${mode}`)).toMatchObject([{ id: body.id, summary: 'Added key' }]);
    expect((await anonymous.exists(`/config/${mode}/key`))?.version).toBe(0);
  });

  it('acknowledges a persistent instance, added and audited once, when a broken connection loses the answer', async () => {
    proxy.muteOn = 'db.test';
    const answer = platform.send('POST', '/services/db/instances', { id: 'main', address: 'db.test', port: 5432 });
    await waitUntil('the multi is sent', () => proxy.mode === 'mute');
    await waitUntil('it is committed', () => anonymous.exists('/services/db/main'));
    proxy.cut();
    expect((await answer).status).toBe(201);
    expect(await platform.get('/audit?target=db/main')).toMatchObject([{ action: 'instance.add' }]);
  });

  it('says what it cannot know during an outage, and catches up on a new session', async () => {
    const ownSession = async () => (await platform.get('/sessions')).find(({ own }: Session) => own).id;
    const sessionBefore = await ownSession();
    const login = await platform.logIn();
    const stream = await platform.follow(login);
    await register(anonymous, 'orders', 'before');

    const { answer } = await publishInto('mute', 'in-doubt');
    proxy.cut('partition');
    expect((await answer).body).toMatchObject({ status: 504, code: 'outcome-unknown' });
    expect((await platform.publish('refused', { baseRevision: 0, set: { a: '1' } })).status).toBe(503);
    expect((await platform.request('/services/orders/instances')).status).toBe(503);
    expect((await platform.request('/prometheus/targets')).status).toBe(503);
    expect((await platform.request('/timeline')).status).toBe(200);
    expect((await platform.request('/audit', { headers: login })).status).toBe(200);
    expect((await fetch(`${platform.url}/readyz`)).status).toBe(503);
    expect((await fetch(`${platform.url}/healthz`)).status).toBe(200);
    expect(stream.events).toContainEqual({ topic: 'status', connected: false });

    await anonymous.delete('/services/orders/before');
    await register(anonymous, 'orders', 'during');
    await platform.process.waitForOutput(/Lost the session/);
    stream.events.length = 0;
    proxy.cut();
    await waitUntil('it is ready again', async () => (await fetch(`${platform.url}/readyz`)).ok);

    expect(await ownSession()).not.toBe(sessionBefore);
    expect(await platform.get('/services/orders/instances')).toMatchObject([{ id: 'during' }]);
    expect(await platform.get('/audit?target=in-doubt')).toHaveLength(1);
    expect((await platform.request('/config/refused', { headers: login })).status).toBe(404);
    expect((await platform.publish('in-doubt', { baseRevision: 1, set: { key: 'next' } })).status).toBe(201);
    await waitUntil('the stream goes on', () => stream.events.some(({ topic }) => topic === 'config'));
    expect(stream.events).toContainEqual({ topic: 'status', connected: true });
  });
}
