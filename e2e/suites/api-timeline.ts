import { connect } from '@quorate/client';
import { Chart, type Engine, TimelineEvent } from '@quorate/contract';
import { startProvider } from '../support/provider';
import { startProxy } from '../support/proxy';
import { waitUntil } from '../support/wait';
import { historyOf, put, type Stage, stockJson, stockSees } from './api-instances';

export function describeTimeline(engine: Engine, stage: Stage): void {
  const history = (id: string) => historyOf(stage.platform, 'shop', id);

  beforeAll(async () => {
    await put(stage.client, '/services/shop/steady', stockJson(8001));
    await stage.platform.shows('/timeline?service=shop', [{ instanceId: 'steady' }]);
  });

  it('tells a crash from a clean exit, and announces each', async () => {
    const { platform } = stage;
    expect((await platform.get('/abilities')).suspectMarks).toBe(engine === 'quorate');
    const crashing = await startProvider({
      connect: platform.connectString,
      sessionTimeoutMs: 3000,
      service: 'shop',
      id: 'crashing',
    });
    const stream = await platform.follow();
    try {
      expect(await history('crashing')).toEqual(['joined up registered']);
    } finally {
      await crashing.kill();
    }
    await platform.shows('/services/shop/instances', [{ id: 'steady' }]);
    expect(await history('crashing')).toEqual([
      'joined up registered',
      ...(engine === 'quorate' ? ['changed suspect socket-lost'] : []),
      'left session-expired',
    ]);
    for (const topic of ['services', 'timeline']) {
      await waitUntil(`${topic} is announced`, () => stream.events.some((event) => event.topic === topic));
      expect(stream.events).toContainEqual({ topic, names: ['shop'] });
    }
    stream.close();

    const leaving = await connect(platform.connectString, { sessionTimeoutMs: 60_000 });
    await put(leaving, '/services/shop/leaving', stockJson(8002));
    await history('leaving');
    await leaving.close();
    expect(await history('leaving')).toEqual(['joined up registered', 'left clean-exit']);
  });

  it('counts instances and events for a chart', async () => {
    const { buckets, bucketMs } = Chart.parse(await stage.platform.get('/timeline/chart?service=shop&buckets=6'));
    expect([buckets.length, bucketMs]).toEqual([6, 600_000]);
    expect([buckets[0].instances.total, buckets[5].instances]).toEqual([
      0,
      { total: 1, up: 1, suspect: 0, unhealthy: 0, draining: 0 },
    ]);
    const sum = (field: 'joined' | 'left' | 'failures') => buckets.reduce((total, bucket) => total + bucket[field], 0);
    expect([sum('joined'), sum('left'), sum('failures')]).toEqual([3, 2, engine === 'quorate' ? 2 : 1]);
  });

  it("records an operator's words, and filters, searches and pages", async () => {
    const { platform } = stage;
    await platform.change('PATCH', '/services/shop/overrides/steady', { drained: true, reason: '100% Überholung' });
    await platform.change('PATCH', '/services/shop/overrides/steady', { drained: false, reason: 'Done' });
    expect(
      TimelineEvent.array().parse(await platform.get(`/timeline?q=${encodeURIComponent('0% über')}`)),
    ).toMatchObject([
      {
        kind: 'changed',
        from: 'up',
        to: 'draining',
        cause: 'operator',
        reason: '100% Überholung',
        endpoint: '127.0.0.1:8001',
      },
    ]);
    const page = await platform.request('/timeline?service=shop&kind=joined&perPage=2');
    expect([page.headers.get('x-total-count'), page.body[0].instanceId]).toEqual(['3', 'leaving']);
    expect(await platform.get('/timeline?until=2020-01-01T00:00:00Z')).toEqual([]);
  });

  it('records once what happened while the API was down', async () => {
    const { platform, client } = stage;
    await put(client, '/services/shop/early', stockJson(8003));
    const steady = await history('steady');
    await platform.kill('SIGTERM');
    await client.delete('/services/shop/early');
    await put(client, '/services/shop/late', stockJson(8004));
    await platform.start();
    await platform.shows('/timeline?instanceId=late', [{ kind: 'joined' }]);
    expect(await history('early')).toEqual(['joined up registered', 'left unknown']);
    expect(await history('steady')).toEqual(steady);
  });

  if (engine !== 'quorate') return;

  it('follows an instance that loses its socket and comes back, as do stock consumers', async () => {
    const { platform, client } = stage;
    const proxy = await startProxy(Number(platform.connectString.split(':')[1]));
    const flaky = await connect(proxy.connectString, { sessionTimeoutMs: 60_000 });
    try {
      await put(flaky, '/services/shop/flaky', stockJson(8005));
      await history('flaky');
      proxy.cut('partition');
      await platform.shows('/services/shop/instances/flaky', { status: 'suspect', cause: 'socket-lost' });
      await stockSees(client, 'shop/flaky', false, 'OUT_OF_SERVICE');
      proxy.cut();
      await stockSees(client, 'shop/flaky', true, 'UP');
      expect(await history('flaky')).toEqual([
        'joined up registered',
        'changed suspect socket-lost',
        'changed up reconnected',
      ]);
    } finally {
      await flaky.close();
      await proxy.stop();
    }
  });
}
