import { launchBrowser, openConsole } from '../../support/browser';
import { startEnsemble } from '../../support/ensemble';
import { startExample } from '../../support/example';
import { startPlatform } from '../../support/platform';
import { waitUntil } from '../../support/wait';
import { startZooKeeper } from '../../support/zookeeper';

let browser;
let running;

beforeAll(async () => (browser = await launchBrowser()));
afterAll(() => browser?.close());
beforeEach(() => (running = []));
afterEach(async () => {
  for (const part of running.toReversed()) await part.stop();
});

async function keep(starting) {
  running.push(await starting);
  return running.at(-1);
}

/** Starts the platform and two instances, and finds both in the console. */
async function setUp(connect) {
  const platform = await keep(startPlatform({ connect }));
  const user = await openConsole(browser, platform);
  await user.signIn();
  await user.go('Services');
  await user.page.getByText('No service has registered yet').waitFor();

  const { connectString } = platform;
  const instances = [await keep(startExample({ connectString })), await keep(startExample({ connectString }))];
  await user.row('orders').getByRole('img', { name: '2 up' }).waitFor();
  await user.go('Services', 'orders');
  for (const { id, port } of instances) expect(await user.row(id).innerText()).toMatch(new RegExp(`:${port}.*Up`, 's'));
  return { user, instances };
}

async function expectGreeting(instances, greeting) {
  for (const instance of instances) {
    await waitUntil(`an instance says ${greeting}`, async () => (await instance.greeting()) === greeting);
  }
}

async function publishFirstGreeting(user, instances) {
  await user.go('Services', 'orders', 'Open its config');
  await user.startEditing();
  await user.addKey('greeting', 'Good morning');
  await user.button('Review and publish').click();
  await user.publish();
  await expectGreeting(instances, 'Good morning');
}

async function reviewNewGreeting(user) {
  await user.go('Config', 'orders');
  await user.startEditing();
  await user.editKey('greeting', 'Good evening');
  await user.button('Review and publish').click();
  expect(await user.diffOf('greeting')).toEqual(['-Good morning', '+Good evening']);
}

async function finishJob(user, instances) {
  await user.publish('It is late');
  await expectGreeting(instances, 'Good evening');

  await user.go('Services', 'orders');
  await user.page.getByText('2 of 2 instances up').waitFor();
  await instances[0].stop();
  await user.page.getByText('1 of 1 instance up').waitFor();
  await user.row(instances[0].id).waitFor({ state: 'detached' });
  expect(await user.row(instances[1].id).count()).toBe(1);

  await user.go('Audit');
  expect(await user.row('It is late').innerText()).toMatch(/admin\s+Release\s+orders\s+Changed greeting/);
  await user.row('It is late').getByText('Changed greeting').click();
  expect(await user.diffOf('greeting')).toEqual(['-Good morning', '+Good evening']);
  expect(user.pageLoads).toBe(1);
}

test.each([
  ['the embedded server', async () => undefined, false],
  ['Apache ZooKeeper', async () => (await keep(startZooKeeper())).connectString, true],
])('register, publish, watch and audit, on %s', async (_, startServer, isApache) => {
  const { user, instances } = await setUp(await startServer());
  await publishFirstGreeting(user, instances);
  await reviewNewGreeting(user);
  await finishJob(user, instances);

  await user.go('Overview');
  await user.page.getByText('Nothing is unhealthy').waitFor();
  expect(await user.page.getByText('session expiry is the signal').count()).toBe(isApache ? 1 : 0);
  await user.go('Sessions');
  await user.row('This API').waitFor();
  await user.row('orders').waitFor();
  await user.row('orders').getByRole('link').first().click();
  await user.region('Instances').getByText(instances[1].id).waitFor();
  expect(await user.button('Expire').count()).toBe(isApache ? 0 : 1);
  await user.visit('/access/exposure');
  await user.sees(isApache ? 'Not enforced' : 'Enforced by the server');
  await user.go('Ensemble');
  await user.page.getByText(/^Member .+ leads$/).waitFor();
  await user.close();
});

test('on Apache ZooKeeper with its default four-letter words, the pages say which to allow', async () => {
  const { connectString } = await keep(startZooKeeper({ '4lw.commands.whitelist': 'srvr' }));
  const user = await openConsole(browser, await keep(startPlatform({ connect: connectString })));
  await user.signIn();
  await user.go('Sessions');
  await user.sees(/\bcons\b.*4lw\.commands\.whitelist/);
  await user.go('Ensemble');
  await user.sees(/\bmntr\b/);
  await user.visit('/access/exposure');
  await user.page.getByRole('note').first().waitFor();
  await user.close();
});

test('the job goes on while the leader is killed, and the Ensemble page shows the new one', async () => {
  const ensemble = await keep(startEnsemble({ voters: 3 }));
  const { user, instances } = await setUp(ensemble.connectString);
  const card = ({ id }, role) => user.page.getByRole('region', { name: `Member ${id}` }).getByText(role);
  await publishFirstGreeting(user, instances);

  await user.go('Ensemble');
  const first = await ensemble.leader();
  await card(first, 'Leader').waitFor();
  await user.page.getByText('3 of 3 members serving').waitFor();
  await first.kill();
  const second = await ensemble.leader();
  expect(second.id).not.toBe(first.id);
  await card(second, 'Leader').waitFor();
  await card(first, 'Unreachable').waitFor();
  await user
    .row(new RegExp(`${second.id}\\s*Leader`))
    .first()
    .waitFor();
  await user
    .region('Elections')
    .getByRole('cell', { name: `${second.id}`, exact: true })
    .first()
    .waitFor();
  await first.start();
  await card(first, 'Follower').waitFor();

  // The second leader dies between the review and the click on Publish.
  await reviewNewGreeting(user);
  await second.kill();
  await finishJob(user, instances);

  await user.go('Ensemble');
  const third = await ensemble.leader();
  await user.page.getByText(`Member ${third.id} leads`).waitFor();
  await card(second, 'Unreachable').waitFor();

  // With the majority gone, the page must not go on calling a dead member the leader.
  await third.kill();
  await card(third, 'Unknown').waitFor();
  await second.start();
  await card(third, 'Unreachable').waitFor();
  await user.close();
});
