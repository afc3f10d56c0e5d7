import { Check, Overview } from '@quorate/contract';
import { waitUntil } from '../support/wait';
import { type Backend, historyOf, put, type Stage, startBackend, stockJson, stockSees } from './api-instances';

export const QUICK = { intervalMs: 100, timeoutMs: 30_000, failuresToUnhealthy: 2, passesToHealthy: 2 };

/** The tests build on each other. Every instance that they check is a server of their own. */
export function describeChecks(stage: Stage): void {
  let a: Backend;
  let b: Backend;
  const statuses = (...wanted: string[]) =>
    stage.platform.shows(
      '/services/web/instances',
      wanted.map((status) => ({ status })),
    );

  beforeAll(async () => {
    [a, b] = await Promise.all([startBackend(), startBackend()]);
    await put(stage.client, '/services/web/a', stockJson(a.port));
    await put(stage.client, '/services/web/b', stockJson(b.port));
  });
  afterAll(() => Promise.all([a?.stop(), b?.stop()]));

  it('takes a failing instance out, and says why without its answer', async () => {
    const { platform, client } = stage;
    const check = await platform.change('PUT', '/services/web/check', { kind: 'http', path: '/health', ...QUICK });
    expect(Check.parse(check)).toMatchObject({ service: 'web', author: 'admin-token', ...QUICK });
    await waitUntil('both are checked', () => a.requests.includes('/health') && b.requests.includes('/health'));
    a.status = 503;
    await statuses('unhealthy', 'up');
    await stockSees(client, 'web/a', false, 'OUT_OF_SERVICE');
    const overview = Overview.parse(await platform.get('/overview'));
    expect(overview.troubledInstances[0]).toMatchObject({
      id: 'web/a',
      cause: 'check-failed',
      reason: 'Its HTTP check fails: it answered 503',
      since: expect.any(String),
    });
    expect(overview.troubledServices).toContainEqual(expect.objectContaining({ name: 'web', check: 'http' }));
  });

  it('shows the true status when none is up, and hands those instances back to stock consumers', async () => {
    const { platform, client } = stage;
    b.status = 500;
    await statuses('unhealthy', 'unhealthy');
    for (const id of ['a', 'b']) await stockSees(client, `web/${id}`, true, 'UP');
    expect(await platform.get('/services/web')).toMatchObject({ fallingBack: true, flags: [{ kind: 'none-up' }] });
    b.status = 204;
    await stockSees(client, 'web/a', false, 'OUT_OF_SERVICE');
  });

  it('keeps its verdicts over a restart, and goes on checking', async () => {
    const { platform, client } = stage;
    await platform.restart();
    expect(await platform.get('/services/web')).toMatchObject({ up: 1, unhealthy: 1 });
    a.status = 200;
    await stockSees(client, 'web/a', true, 'UP');
  });

  it('checks by TCP, and forgets its verdicts with the check', async () => {
    const { platform } = stage;
    await platform.change('PUT', '/services/web/check', { kind: 'tcp', ...QUICK });
    await a.stop();
    await platform.shows('/services/web/instances/a', { reason: 'Its TCP check fails: the connection was refused' });
    await platform.change('DELETE', '/services/web/check');
    await statuses('up', 'up');
    expect((await platform.request('/services/web/check')).status).toBe(404);
    expect(await historyOf(platform, 'web', 'a')).toEqual([
      'joined up registered',
      'changed unhealthy check-failed',
      'changed up check-passed',
      'changed unhealthy check-failed',
      'changed up operator',
    ]);
    expect(await platform.get('/audit?target=web&order=asc')).toMatchObject([
      { action: 'check.set', summary: 'Set an HTTP check of /health' },
      { action: 'check.set', summary: 'Set a TCP check' },
      { action: 'check.remove' },
    ]);
  });

  it('forgets the verdict on an instance that leaves', async () => {
    const { platform, client } = stage;
    b.status = 500;
    await platform.change('PUT', '/services/brief/check', { kind: 'http', path: '/', ...QUICK });
    await put(client, '/services/brief/b', stockJson(b.port));
    await platform.shows('/services/brief', { unhealthy: 1 });
    await client.delete('/services/brief/b');
    await waitUntil('it is gone', async () => (await client.exists('/quorate/failed-checks/brief/b')) === null);
  });

  it.each([
    [{ kind: 'http' }, 'path: is required for http'],
    [{ kind: 'http', path: 'http://other.test/' }, 'path: must start with "/"'],
    [{ kind: 'tcp', port: 22 }, 'port: is not a known field'],
    [{ kind: 'tcp', intervalMs: 5 }, 'intervalMs'],
  ])('refuses the check %j', async (check, detail) => {
    const { body } = await stage.platform.send('PUT', '/services/nobody/check', check);
    expect(body).toMatchObject({ status: 400, detail: expect.stringContaining(detail) });
  });
}
