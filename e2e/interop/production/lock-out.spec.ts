import { connect } from '@quorate/client';
import { quorate, quorateJson } from '../../support/cli';
import { makeHosts } from '../../support/namespaces';
import { Platform } from '../../support/platform';
import { freePort } from '../../support/ports';
import { waitUntil } from '../../support/wait';

let hosts: ReturnType<typeof makeHosts>;
let platform: Platform;
/** The bridge's own address, which is not loopback. */
let host: string;

beforeAll(() => {
  hosts = makeHosts(1);
  host = hosts.placeOf(254).host;
});
afterAll(async () => {
  await platform?.stop();
  hosts?.remove();
});

test('with --host on a network, a stranger gets nothing done from the first connection on', async () => {
  const port = await freePort();
  platform = new Platform({ args: ['--host', host, '--port', `${port}`] });
  let isReady = false;
  const starting = platform.start().finally(() => (isReady = true));
  const outcomes = new Set<string>();
  await waitUntil('it has started', async () => {
    const wasReady = isReady;
    const client = await connect(`${host}:${port}`, { connectTimeoutMs: 1000 });
    outcomes.add(await client.create('/quorate').then(String, ({ code }) => code));
    await client.close();
    return wasReady;
  });
  await starting;
  expect([...outcomes]).toEqual(['SessionClosedRequireAuth']);
  expect(platform.process.stdout).toMatch(/Lock-out +on:/);
  expect((await platform.publish('orders', { baseRevision: 0, set: { a: '1' } })).status).toBe(201);
});

test('the commands say what they lack, and work with a credential', async () => {
  const env = { QUORATE_CONNECT: platform.connectString };
  expect(await quorate(['ls'], { env })).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('QUORATE_CREDENTIAL'),
  });
  expect(await quorateJson(['status'], { env })).toMatchObject({ health: 'healthy', servers: [{ role: 'serving' }] });
  const credential = await platform.issueCredential('operator-1', 'operator');
  expect((await quorate(['get', '/config/orders/a', '--credential', credential], { env })).stdout).toBe('1');
});

test('the platform is not locked out by a new key', async () => {
  const port = platform.connectString.split(':')[1];
  await quorateJson(['key', 'rotate', '--data-dir', platform.dataDir, '--host', host, '--port', port]);
  await platform.shows('/config/orders', { values: { a: '1' } });
});
