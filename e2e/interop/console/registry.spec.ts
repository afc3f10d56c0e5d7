import { Quorate } from '@quorate/sdk';
import { startBackend } from '../../suites/api-instances';
import { launchBrowser, MARKUP, openConsole } from '../../support/browser';
import { startPlatform } from '../../support/platform';
import { startProvider } from '../../support/provider';
import { waitUntil } from '../../support/wait';

let browser;
let platform;
let sdk;
let user;
let page;
let cleanUps;

beforeAll(async () => {
  browser = await launchBrowser();
  platform = await startPlatform();
  sdk = await Quorate.connect({ connect: platform.connectString, name: MARKUP, cacheDir: false });
  user = await openConsole(browser, platform);
  page = user.page;
  await user.signIn();
});
beforeEach(() => (cleanUps = []));
afterEach(async () => {
  for (const cleanUp of cleanUps) await cleanUp();
  // A failed test may leave a form open.
  await page.keyboard.press('Escape');
  expect(user).toMatchObject({ pageLoads: 1, faults: [] });
});
afterAll(async () => {
  await sdk?.close();
  await Promise.all([browser?.close(), platform?.stop()]);
});

const register = (service, id, port, more) => sdk.register({ service, id, address: '127.0.0.1', port, ...more });
const shows = (row, text) => user.row(row).getByText(text).first().waitFor();
const menuItem = (name) => page.getByRole('menuitem', { name }).click();

async function backendOfTest() {
  const backend = await startBackend();
  cleanUps.push(backend.stop);
  return backend;
}

test('kill -9 shows as suspect without a reload, and the timeline tells it from a clean exit', async () => {
  const victim = await startProvider({ connect: platform.connectString, service: 'crashing', id: 'victim' });
  cleanUps.push(() => victim.kill());
  const [leaver] = await Promise.all([register('crashing', 'leaver', 1), register('crashing', 'survivor', 2)]);
  const overview = await openConsole(browser, platform);
  await overview.signIn();
  await overview.page.getByText('Nothing is unhealthy').waitFor();
  await user.go('Services', 'crashing');
  await page.getByText('3 of 3 instances up').waitFor();

  await victim.kill();
  await Promise.all([
    shows('victim', /^Suspect$/),
    shows('victim', /connection/),
    overview.page.getByText('1 service needs attention').waitFor(),
    overview.row('victim').getByText('Suspect', { exact: true }).waitFor(),
  ]);
  await overview.close();
  await leaver.deregister();

  await user.tab('Timeline');
  await shows('victim', 'Socket lost');
  await shows('leaver', 'Clean exit');
  await shows('victim', 'Session expired');
  await page.getByRole('figure', { name: 'Events' }).getByText('Failures 2').waitFor();
  await page.getByRole('figure', { name: 'Instances' }).getByText('Up 1').waitFor();
  await user.row('Session expired').getByRole('link').click();
  await page.getByText('This instance is not registered now').waitFor();
  await user.row('Socket lost').waitFor();
  expect(await user.row(/./).count()).toBe(3);
});

test('a drain needs a reason, reaches subscribers, outlasts the registration and is lifted', async () => {
  const [first] = await Promise.all([register('drained', 'first', 1), register('drained', 'second', 2)]);
  const list = await sdk.discover('drained');
  const picked = () => [...new Set([1, 2, 3, 4].map(() => list.pick().id))].sort().join();
  await user.go('Services', 'drained');
  await user.button('Drain 127.0.0.1:1').click();
  await user.fill({ Reason: '  ' });
  expect(await user.button('Drain').isDisabled()).toBe(true);

  // The form and its text outlive the row.
  await first.deregister();
  await user.row('first').waitFor({ state: 'detached' });
  await user.fill({ Reason: 'Kernel upgrade' });
  await user.button('Drain').click();
  await page.getByText('drained has no instance first').waitFor();
  const again = await register('drained', 'first', 1);
  await user.submit('Drain');
  await again.deregister();
  await user.tab('Overrides');
  await shows('Kernel upgrade', 'Not registered now');
  await register('drained', 'first', 1);
  await user.tab('Instances');
  await shows('first', /^Draining$/);
  await shows('first', 'Kernel upgrade');
  await waitUntil('only the second is picked', () => picked() === 'second');

  await user.button('Drain 127.0.0.1:2').click();
  await page.getByText('the only instance of drained that is up').waitFor();
  await user.button('Cancel').click();
  await user.button('Undrain 127.0.0.1:1').click();
  await user.submit('Undrain', { Reason: 'Done' });
  await shows('first', /^Up$/);
  await waitUntil('both are picked', () => picked() === 'first,second');

  await user.go('Audit');
  await shows('Kernel upgrade', 'admin');
  await shows('Done', 'Undrain');
  await user.row('Kernel upgrade').getByRole('link', { name: 'drained/first' }).click();
  await shows('Draining → Up', 'Operator');
});

test('a weight is set with a reason, kept by a drain, and lifted', async () => {
  await register('weighted', 'heavy', 1);
  const instance = () => platform.get('/services/weighted/instances/heavy');
  await user.go('Services', 'weighted');
  await user.button('More for 127.0.0.1:1').click();
  await menuItem('Set weight');
  await user.submit('Set weight', { Weight: '2.5', Reason: 'A larger machine' });
  await user.row('heavy').getByTitle('Set by admin: A larger machine').getByText('2.5').waitFor();

  await user.row('heavy').getByRole('link').first().click();
  await user.button('Drain').click();
  await user.submit('Drain', { Reason: 'Testing' });
  await user.button('Undrain').waitFor();
  expect(await instance()).toMatchObject({ status: 'draining', weight: 2.5 });
  await user.button('Set weight').click();
  await user.submit('Set weight', { Weight: '', Reason: 'As it was' });
  expect(await instance()).toMatchObject({ status: 'draining', weight: 1 });

  await user.go('Services', 'weighted');
  await user.tab('Overrides');
  await user.button('Lift the override of heavy').click();
  await user.submit('Lift', { Reason: 'Over' });
  await page.getByText('Nothing is drained or weighted').waitFor();
  expect(await instance()).toMatchObject({ status: 'up', override: null });
});

test('a check turns a failing instance unhealthy, says why, and is changed and removed', async () => {
  const [good, bad] = await Promise.all([backendOfTest(), backendOfTest()]);
  await Promise.all([register('checked', 'good', good.port), register('checked', 'bad', bad.port)]);
  bad.status = 503;
  await user.go('Services', 'checked');
  await user.tab('Health check');
  await user.button('Add a check').click();
  await user.fill({ Path: 'ready', Interval: '0.2', Failures: '2' });
  await user.button('Save').click();
  await page.getByText('Path: must start with "/"').waitFor();
  await user.submit('Save', { Path: '/ready' });
  await page.getByText('GET /ready').waitFor();
  expect(await platform.get('/services/checked/check')).toMatchObject({ intervalMs: 200, failuresToUnhealthy: 2 });

  await user.tab('Instances');
  await shows(`:${bad.port}`, /^Unhealthy$/);
  await shows(`:${bad.port}`, /\b503\b/);
  expect(await page.content()).not.toContain('a private body');
  good.status = 500;
  await page.getByRole('note').getByText('None up').waitFor();

  await user.tab('Health check');
  await user.button('Edit the check').click();
  await user.button('TCP').click();
  await user.submit('Save');
  await page.getByText('2 of 2 instances up').waitFor();
  await bad.stop();
  await page.getByText('1 of 2 instances up').waitFor();
  await user.button('Remove the check').click();
  await user.submit('Remove');
  await page.getByText('This service has no health check').waitFor();
  await page.getByText('2 of 2 instances up').waitFor();
});

test('a persistent instance is added, edited and removed, and a refused form keeps its text', async () => {
  const list = await sdk.discover('database');
  await user.go('Services');
  await user.button('Add an instance').click();
  await user.button('Add metadata').click();
  await user.fill({ Service: ' database ', Address: 'localhost:5432', Port: '5432', Key: ' role ', Value: 'primary' });
  await user.button('Add').click();
  await page.getByText('Address: must be a host name or an IP address').waitFor();
  await user.submit('Add', { Address: ' localhost ' });
  await user.heading('database').waitFor();
  await shows('localhost:5432', 'Persistent');
  await shows('localhost:5432', 'role=primary');
  await waitUntil('a subscriber has it', () => list.all.length === 1);

  await user.button('Add an instance').click();
  await user.fill({ Address: 'localhost', Port: '5432' });
  await user.button('Add').click();
  await page
    .getByRole('dialog')
    .getByRole('alert')
    .getByText(/already/)
    .waitFor();
  await user.button('Cancel').click();

  await user.button('More for localhost:5432').click();
  await menuItem('Edit');
  await user.submit('Save', { Port: '5433' });
  await shows('localhost:5433', 'role=primary');
  await user.button('More for localhost:5433').click();
  await menuItem('Remove');
  await user.submit('Remove');
  await page.getByText('No instance is registered').waitFor();
  await waitUntil('the subscriber has lost it', () => list.all.length === 0);
});

test('an instance is found across services, by its address or its metadata', async () => {
  await register('north', 'twin', 7101, { metadata: { rack: 'r17' } });
  await register('south', 'twin', 7102, { metadata: { rack: 'r17' } });
  await user.go('Services');
  await page.getByRole('searchbox').fill('RACK=r17');
  await page.getByRole('link', { name: 'Search instances instead' }).click();
  await user.row('north').waitFor();
  expect(await user.row(/./).count()).toBe(2);
  await user.button('Drain 127.0.0.1:7102').click();
  await user.submit('Drain', { Reason: 'Rack move' });
  await user.button('Not up').click();
  await user.row('north').waitFor({ state: 'detached' });
  await shows('south', 'Rack move');

  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Go to' }).fill(':7101');
  await page.getByRole('option', { name: 'north' }).click();
  await user.heading('127.0.0.1:7101').waitFor();
  await page.getByRole('region', { name: 'Metadata' }).getByText('r17').waitFor();
});

test('the chart loads apart from the page, and a bar leads to its events', async () => {
  await register('charted', 'only', 1);
  await user.go('Services', 'charted');
  await user.tab('Timeline');
  const figure = page.getByRole('figure', { name: 'Events' });
  await figure.getByText('Joins 1').waitFor();
  const bars = await figure
    .locator('.MuiBarChart-element')
    .evaluateAll((all) => all.map((bar) => bar.getBoundingClientRect().toJSON()));
  const click = ({ x, y, width }, above) => page.mouse.click(x + width / 2 - above, y + 10);
  const joins = bars.find(({ height }) => height > 20);
  await click(joins, 200);
  await page.getByText('No events match').waitFor();
  await click(joins, 0);
  await shows('only', 'Joined');
  await page.getByTitle('Show all times').click();
  await page.getByTitle('Show all times').waitFor({ state: 'detached' });

  const other = await openConsole(browser, platform);
  await other.page.route('**/TimelineChart-*.js', (route) => route.abort());
  await other.signIn();
  await other.go('Timeline');
  await other.page.getByText('The chart could not be loaded').waitFor();
  await other.row('charted').waitFor();
  await other.close();
});

test('markup in any name or value of the registry stays text', async () => {
  const expectText = async (text, within = page.getByRole('main')) => {
    await within.getByText(text).first().waitFor();
    expect(await page.locator('img[src]').count()).toBe(0);
  };
  const backend = await backendOfTest();
  await user.go('Services');
  await user.button('Add an instance').click();
  await user.button('Add metadata').click();
  await user.submit('Add', {
    Service: MARKUP,
    Id: `i${MARKUP}`,
    Address: '127.0.0.1',
    Port: `${backend.port}`,
    Key: `k${MARKUP}`,
    Value: `v${MARKUP}`,
  });
  await expectText(`k${MARKUP}=v${MARKUP}`);
  await sdk.discover(MARKUP);
  await user.button(`Drain 127.0.0.1:${backend.port}`).click();
  await user.submit('Drain', { Reason: `r${MARKUP}` });
  await expectText(`r${MARKUP}`);

  await user.tab('Consumers');
  await expectText(MARKUP, page.getByRole('table', { name: 'consumers' }));
  await user.tab('Health check');
  await user.button('Add a check').click();
  await user.submit('Save', { Path: '/<img/src=x>' });
  await expectText('GET /<img/src=x>');
  await user.tab('Timeline');
  await expectText(`r${MARKUP}`, page.getByRole('table', { name: 'events' }));
  await user.tab('Overrides');
  await page.getByRole('table', { name: 'overrides' }).getByRole('link').click();
  await expectText(`v${MARKUP}`, page.getByRole('region', { name: 'Metadata' }));
  for (const section of ['Overview', 'Instances', 'Timeline', 'Audit']) {
    await user.go(section);
    await expectText(`i${MARKUP}`);
    await expectText(`r${MARKUP}`);
  }

  await user.go('Services', MARKUP);
  await user.tab('Overrides');
  await user.button(`Lift the override of i${MARKUP}`).click();
  await user.submit('Lift', { Reason: 'Over' });
  await expectText(`Lifted the override of i${MARKUP}`, page.getByRole('alert'));
});

test('when the feed is blocked but the API answers, the console says so and keeps reading', async () => {
  await register('polled', 'early', 1);
  const other = await openConsole(browser, platform);
  await other.page.route('**/api/v1/events', (route) => route.fulfill({ status: 502 }));
  await other.submitLogin();
  await other.linkState('No live feed').waitFor();
  await other.page.getByText('The live feed is down').waitFor();
  await other.go('Services', 'polled');
  await other.row('early').waitFor();
  await register('polled', 'late', 2);
  await other.row('late').waitFor();

  await other.page.unrouteAll();
  await other.page.getByText('The live feed is down').waitFor({ state: 'detached' });
  await other.close();
});
