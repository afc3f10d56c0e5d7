import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Quorate } from '@quorate/sdk';
import { CURATOR_CLASS_PATH, requirePackages } from '../../support/debian';
import { samplesIn } from '../../support/docs';
import { tempDir } from '../../support/files';
import { type Platform, startPlatform } from '../../support/platform';
import { startProcess } from '../../support/processes';
import { waitUntil } from '../../support/wait';

const LANGUAGES = [
  { language: 'java', file: 'Orders.java', command: ['java', '-cp', CURATOR_CLASS_PATH] },
  { language: 'python', file: 'orders.py', command: ['/usr/bin/python3'] },
];

const folder = tempDir('samples');
let platform: Platform;
let payments: Quorate;
let env: Record<string, string>;

async function publish(set: Record<string, string>): Promise<void> {
  const baseRevision = (await platform.request('/config/orders')).body.revision ?? 0;
  await platform.change('POST', '/config/orders/releases', { baseRevision, set, secret: { 'db.password': true } });
}

beforeAll(async () => {
  requirePackages('zookeeper', 'libcurator-discovery-java', 'default-jdk-headless', 'python3-kazoo');
  platform = await startPlatform({ args: ['--trusted-networks', 'none'] });
  env = { QUORATE_CONNECT: platform.connectString, QUORATE_CREDENTIAL: await platform.issueCredential('orders') };
  payments = await Quorate.connect({
    connect: platform.connectString,
    credential: await platform.issueCredential('payments'),
  });
  for (const [id, port] of Object.entries({ drained: 9001, up: 9002 })) {
    await payments.register({ service: 'payments', id, address: '127.0.0.1', port, flavour: 'curator' });
  }
  await platform.change('PATCH', '/services/payments/overrides/drained', { drained: true, reason: 'a test' });
  await waitUntil('the drained instance is rewritten', async () => {
    return JSON.parse(`${(await payments.client.getData('/services/payments/drained')).data}`).enabled === false;
  });
});

afterAll(async () => {
  await payments?.close();
  await platform?.stop();
  folder.remove();
});

it.each(LANGUAGES)("runs the manual's $language program, with a credential", async ({ language, file, command }) => {
  const samples = samplesIn(language);
  expect(samples.map(({ page }) => page)).toEqual(['docs/stock-clients.md']);
  writeFileSync(join(folder.path, file), samples[0].code);
  await publish({ 'db.pool.size': '10', 'db.password': `for ${language}` });

  const program = startProcess(command[0], [...command.slice(1), file], { cwd: folder.path, env });
  try {
    await program.waitForOutput(/size: 10$/m);
    await program.waitForOutput(new RegExp(`password: for ${language}$`, 'm'));
    expect(program.stdout.match(/^payments: .*/gm)).toEqual(['payments: 127.0.0.1:9002']);
    await platform.shows('/services/orders/instances', [{ address: '127.0.0.1', port: 8080, status: 'up' }]);

    await publish({ 'db.pool.size': '20', 'db.password': 'changed' });
    await program.waitForOutput(/size: 20$/m);
    await program.waitForOutput(/password: changed$/m);

    const [lost] = await platform.get('/services/orders/instances');
    await platform.change('DELETE', `/sessions/${lost.sessionId}`);
    await waitUntil('it registers again', async () => {
      const [again] = await platform.get('/services/orders/instances');
      return again?.id === lost.id && again.sessionId !== lost.sessionId;
    });

    program.write('\n');
    expect(await program.exited).toMatchObject({ code: 0 });
    await platform.shows('/services/orders/instances', []);
  } finally {
    await program.kill();
  }
});
