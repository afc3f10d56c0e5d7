import { quorate, quorateJson, startQuorate } from '../../support/cli';
import { type Platform, startPlatform } from '../../support/platform';

let platform: Platform;
const secrets: Record<string, string> = {};
const as = (name?: string) => ({
  env: { QUORATE_CONNECT: platform.connectString, QUORATE_CREDENTIAL: name && secrets[name] },
});
const runAs = (service: string) => ['run', '--service', service, '--port', '1', '--linger', '0', '--', 'cat'];

beforeAll(async () => {
  platform = await startPlatform({ args: ['--trusted-networks', 'none'] });
  await platform.publish('billing', { baseRevision: 0, set: { a: '1' } });
  secrets.orders = await platform.issueCredential('orders');
  secrets['operator-1'] = await platform.issueCredential('operator-1', 'operator');
});
afterAll(() => platform?.stop());

test("with an app's credential, run registers under its name only, and services lists it", async () => {
  const running = startQuorate(runAs('orders'), as('orders'));
  try {
    await running.waitForOutput(/Registered orders/);
    expect(await quorateJson(['services'], as('orders'))).toMatchObject([{ name: 'orders', up: 1 }]);
    expect(await quorateJson(['services', 'orders'], as('operator-1'))).toMatchObject([{ port: 1, status: 'up' }]);
    expect((await quorate(['services'], as())).code).toBe(4);
    const other = await startQuorate(runAs('billing'), as('orders')).exited;
    expect([other.code, other.stderr]).toEqual([125, expect.stringContaining('NoAuth')]);
  } finally {
    await running.stop();
  }
});

test("with an operator's credential, the znode commands reach what others cannot", async () => {
  secrets.fromFile = `${secrets['operator-1']}\r\n`;
  expect((await quorate(['get', '/config/billing/a'], as('fromFile'))).stdout).toBe('1');
  await quorateJson(['create', '/mine', 'x'], as('operator-1'));
  await quorateJson(['delete', '/mine'], as('operator-1'));
  for (const name of ['orders', undefined]) {
    expect((await quorate(['get', '/config/billing/a'], as(name))).code).toBe(4);
  }
});
