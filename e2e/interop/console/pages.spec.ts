import { Quorate } from '@quorate/sdk';
import { launchBrowser, MARKUP, openConsole } from '../../support/browser';
import { startPlatform } from '../../support/platform';

let browser;
let platform;
let sdk;
let user;

beforeAll(async () => {
  browser = await launchBrowser();
  platform = await startPlatform();
  sdk = await Quorate.connect({ connect: platform.connectString });
  await sdk.register({ service: 'orders', id: 'orders-1', port: 8001, metadata: { zone: 'a' } });
  await sdk.client.create('/services/orders/broken', 'not JSON');
  await platform.publish('orders', { baseRevision: 0, set: { 'db.pool.size': '10', 'db.url': 'postgres://db' } });
});
afterEach(() => user?.close());
afterAll(async () => {
  await sdk?.close();
  await Promise.all([browser?.close(), platform?.stop()]);
});

async function signIn(options) {
  user = await openConsole(browser, platform, options);
  await user.signIn();
  return user.page;
}

test('the login guards every page, and leads back to the one that was asked for', async () => {
  user = await openConsole(browser, platform);
  await user.heading('Sign in').waitFor();
  await user.visit('/services/orders');
  await user.submitLogin('wrong');
  expect(await user.page.getByRole('alert').innerText()).toMatch(/password/);
  await user.signIn();
  await user.row('orders-1').waitFor();

  await user.button('Use the dark theme').click();
  await user.button('Sign out').click();
  await user.heading('Sign in').waitFor();
  expect((await user.page.request.get(`${platform.url}/api/v1/auth/me`)).status()).toBe(401);
  await user.signIn();
  await user.button('Use the light theme').waitFor();
});

test.each(['light', 'dark'])('axe finds nothing on any screen in the %s theme', async (colorScheme) => {
  user = await openConsole(browser, platform, { colorScheme });
  const { page } = user;
  const violations = [];
  const check = async (text) => {
    await page.getByText(text).first().waitFor();
    violations.push(...(await user.accessibilityViolations()).map((violation) => `At "${text}", ${violation}`));
  };
  await check('Username');
  await user.signIn();
  const [{ id }] = await platform.get('/audit?action=config.release');
  const { sessionId } = await platform.get('/services/orders/instances/orders-1');
  for (const [path, text] of [
    ['/', 'Click a bar'],
    ['/services', 'Draining'],
    ['/services/orders', 'not a JSON object'],
    ['/services/orders/timeline', 'Click a bar'],
    ['/services/orders/consumers', 'No consumer is known'],
    ['/services/orders/overrides', 'Nothing is drained'],
    ['/services/orders/instances/broken', 'not a JSON object'],
    ['/instances', 'zone=a'],
    ['/config', 'Revision'],
    ['/config-search', 'Type a part'],
    ['/config-webhooks', 'No webhooks yet'],
    ['/approvals', 'Nothing waits'],
    ['/config/orders/effective', 'postgres://db'],
    ['/config/orders/compare?with=application', 'No such key'],
    ['/config/orders/releases', 'Comment'],
    ['/config/orders/releases/1', 'postgres://db'],
    ['/audit', 'Any action'],
    [`/audit/${id}`, 'postgres://db'],
    ['/ensemble', 'Writes'],
    ['/sessions', 'This API'],
    [`/sessions/${sessionId}`, 'Ephemeral znodes'],
    ['/access/users', 'Signs in with'],
    ['/access/exposure', 'Path policy'],
    ['/account', 'Signed in with'],
    ['/znodes/services/orders/orders-1', 'registrationTimeUTC'],
    ['/znodes/missing', 'Not found'],
    ['/missing', 'No such page'],
    ['/config/orders', 'postgres://db'],
  ]) {
    await user.visit(path);
    await check(text);
  }
  await user.startEditing();
  await user.key('db.pool.size').click();
  await check('Enter saves');
  await user.saveValue(colorScheme);
  await check('1 unpublished edit');
  await user.button('Review and publish').click();
  await page.getByLabel('Try it on some').check();
  await check('all at once');
  await page.keyboard.press('Escape');
  await user.button('YAML').click();
  await check('as you type');
  await page.keyboard.press('Control+k');
  await check(/^Page$/);
  await page.keyboard.press('Escape');
  await user.visit('/services/orders/check');
  await user.button('Add a check').click();
  await check('Passes on a 2xx');
  await user.button('Cancel').click();
  await user.button('Add an instance').click();
  await user.button('Add metadata').click();
  await check('cannot register itself');
  await user.button('Cancel').click();
  await user.visit('/services/orders/instances/orders-1');
  await user.button('Drain').click();
  await check('the only instance');
  expect(violations).toEqual([]);
});

test("markup in users' text stays text", async () => {
  const page = await signIn();
  const expectText = async (text) => {
    await page.getByRole('main').getByText(text, { exact: true }).first().waitFor();
    expect(await page.locator('img[src]').count()).toBe(0);
  };
  await sdk.register({ service: MARKUP, id: MARKUP, port: 1, metadata: { [MARKUP]: MARKUP } });
  await user.go('Sessions');
  await expectText(MARKUP);
  await user.go('Services', MARKUP);
  await expectText(`${MARKUP}=${MARKUP}`);
  await user.row(MARKUP).getByRole('link').first().click();
  await page.getByRole('link', { name: `/services/${MARKUP}/${MARKUP}` }).click();
  await page.getByText('"registrationTimeUTC"').waitFor();
  await expectText(MARKUP);

  const script = '</pre><script>alert(2)</script>';
  await user.go('Services', MARKUP, 'Open its config');
  await user.startEditing();
  await user.addKey(MARKUP, script);
  await user.button('Review and publish').click();
  expect(await user.diffOf(MARKUP)).toEqual([`+${script}`]);
  await user.publish(MARKUP);
  await expectText(script);
  expect((await platform.get(`/config/${encodeURIComponent(MARKUP)}`)).values).toEqual({ [MARKUP]: script });

  await user.go('Audit');
  await page.getByRole('searchbox').fill(MARKUP);
  await user.row('Sign-in').first().waitFor({ state: 'detached' });
  await page.getByRole('link', { name: `Added ${MARKUP}` }).click();
  await expectText(script);
});

test('a list is searched, filtered, sorted and paged, and its address keeps the view', async () => {
  const ports = Array.from({ length: 60 }, (_, index) => 9000 + index);
  await Promise.all(ports.map((port) => sdk.register({ service: 'fleet', id: `node-${port}`, port })));
  const page = await signIn();
  await user.go('Services', 'fleet');
  await user.button('Instance').click();
  await page.locator('tbody tr:first-child', { hasText: 'node-9059' }).waitFor();
  await user.button('Go to next page').click();
  await page.getByText('51–60 of 60').waitFor();
  await page.reload();
  await user.row('node-9000').waitFor();
  expect(await user.row('node-').count()).toBe(10);

  await page.getByRole('searchbox').pressSequentially(' NODE-9007 ');
  await user.row('node-9008').waitFor({ state: 'detached' });
  await user.row('node-9007').waitFor();
  await user.button('Unhealthy 0').click();
  await user.button('Clear the filters').click();
  await page.getByText('1–50 of 60').waitFor();
  expect(await page.getByRole('searchbox').inputValue()).toBe('');
});

test('the znode browser shows data, ACLs and owners, and withholds private nodes', async () => {
  const page = await signIn();
  const open = async (...names) => {
    await user.go('Znodes');
    for (const name of names) await page.getByRole('tree').getByText(name, { exact: true }).first().click();
  };
  await open('config', 'orders', 'db', 'url');
  await page.getByRole('region', { name: 'Data' }).getByText('postgres://db').waitFor();
  const readers = user.region('Who can read or write this?').locator('tr', { hasText: '127.' });
  expect(await readers.innerText()).toMatch(/read$/);

  await page.getByLabel('Path').fill(' services/orders/orders-1/ ');
  await page.keyboard.press('Enter');
  await page.getByRole('region', { name: 'Stat' }).getByRole('link').click();
  await user.region('Instances').getByText('orders-1').waitFor();

  await open('quorate');
  await page
    .getByRole('region', { name: 'Data' })
    .getByText(/private/)
    .waitFor();
});

test('on a phone, the menu opens and no page is wider than the screen', async () => {
  user = await openConsole(browser, platform, { viewport: { width: 375, height: 700 } });
  await user.submitLogin();
  for (const section of [
    'Services',
    'Instances',
    'Timeline',
    'Config',
    'Audit',
    'Ensemble',
    'Sessions',
    'Znodes',
    'Locks',
    'Approvals',
    'Access',
    'Overview',
  ]) {
    await user.button('Open the menu').click();
    await user.go(section);
    await user.page.getByRole('progressbar').first().waitFor({ state: 'detached' });
    expect([section, await user.page.evaluate('document.documentElement.scrollWidth')]).toEqual([section, 375]);
  }
});

test('a hidden tab gives up its stream, and catches up when it is shown', async () => {
  const page = await signIn();
  // Headless Chromium hides no tab by itself.
  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);
  await user.go('Services');
  await user.row('orders').waitFor();
  await Promise.all([
    page.waitForEvent('requestfailed', (request) => request.url().endsWith('/events')),
    setHidden(true),
  ]);
  await sdk.register({ service: 'latecomer', port: 1 });
  await setHidden(false);
  await user.row('latecomer').waitFor();
});

test('through an outage of the API, the console says so, keeps the login and catches up', async () => {
  const page = await signIn();
  await user.go('Config', 'orders');
  await user.key('db.url').waitFor();
  await platform.kill();
  await user.linkState('Reconnecting').waitFor();
  await page.getByText('this page may be out of date').waitFor();
  await user.go('Overview');
  await page.getByText('The present state is unknown').waitFor();
  await user.go('Config');
  await page.getByRole('table', { name: 'contexts' }).getByRole('link', { name: 'orders' }).waitFor();
  await user.go('Sessions');
  await page.getByText('This could not be loaded').waitFor();

  await platform.start();
  await user.row('This API').waitFor();
  await user.linkState('Live').waitFor();
  expect(user.pageLoads).toBe(1);
});
