import { launchBrowser, openConsole } from '../../support/browser';
import { startPlatform } from '../../support/platform';

let browser;
let platform;
let user;
let page;
let context;
let contextCount = 0;

beforeAll(async () => {
  browser = await launchBrowser();
  platform = await startPlatform();
  user = await openConsole(browser, platform);
  page = user.page;
  await user.signIn();
});
afterEach(() => expect(user?.faults ?? []).toEqual([]));
afterAll(() => Promise.all([browser?.close(), platform?.stop()]));

const stored = () => platform.get(`/config/${encodeURIComponent(context)}`);

async function publishElsewhere(set, baseRevision) {
  expect((await platform.publish(context, { baseRevision, set })).status).toBe(201);
}

async function openContext(values) {
  context = `app-${++contextCount}`;
  await publishElsewhere(values, 0);
  await user.visit(`/config/${context}`);
  await user.heading(context).waitFor();
}

test("a stale base loses neither the user's edits nor the other release", async () => {
  await openContext({ kept: '1', mine: '1', theirs: '1', yielded: '1' });
  for (const key of ['kept', 'mine', 'yielded']) await user.editKey(key, 'me');
  await user.button('Review and publish').click();
  await page.getByLabel('Comment').fill('Typed once');

  await publishElsewhere({ kept: 'them', theirs: 'them', yielded: 'them' }, 1);
  await user.button('Publish').click();
  await page.getByText('revision 2 came first').waitFor();
  expect((await stored()).revision).toBe(2);
  expect(await user.diffOf('kept')).toEqual(['-them', '+me']);
  expect(await user.diffOf('mine')).toEqual(['-1', '+me']);
  expect(await user.accessibilityViolations()).toEqual([]);

  await page.getByRole('group', { name: 'kept' }).getByText('Use mine').click();
  expect(await user.button('Publish').isDisabled()).toBe(true);
  await page.getByRole('group', { name: 'yielded' }).getByText('Keep theirs').click();
  await user.button('Publish').click();
  await page.getByText('Published revision 3').waitFor();
  expect((await stored()).values).toEqual({ kept: 'me', mine: 'me', theirs: 'them', yielded: 'them' });
  expect(await platform.get(`/config/${context}/releases/3`)).toMatchObject({ comment: 'Typed once', changeCount: 2 });
});

test('a release that arrives while the user types is a conflict, not overwritten', async () => {
  await openContext({ size: '1' });
  await user.key('size').click();
  await publishElsewhere({ size: '2' }, 1);
  await page.getByText('Revision 2,').waitFor();
  await user.saveValue('3');
  await user.key('size').getByText('Conflict').waitFor();
});

test('a release whose answer is lost is applied once', async () => {
  await openContext({ size: '1' });
  await user.editKey('size', '2');
  await user.button('Review and publish').click();
  await page.route('**/releases', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await user.button('Publish').click();
  await page.getByText('Nothing is left to publish').waitFor();
  expect(await stored()).toMatchObject({ revision: 2, values: { size: '2' } });
  await page.keyboard.press('Escape');
});

test('a refused release says why, and keeps the edits', async () => {
  await openContext({ size: '1' });
  await user.editKey('size', '2');
  await user.button('Review and publish').click();
  await page.getByLabel('Comment').fill('x'.repeat(3000));
  await user.button('Publish').click();
  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toMatch(/comment.*Your edits are kept/s);
  await user.publish();
  expect((await stored()).values).toEqual({ size: '2' });
});

test('a draft outlasts a reload and a lost login', async () => {
  await openContext({ size: '1' });
  await user.editKey('size', '2');
  await page.reload();
  await user.button('Review and publish').click();
  await page.context().clearCookies();
  await user.button('Publish').click();

  await user.signIn();
  await user.button('Review and publish').click();
  await user.publish();
  expect(await stored()).toMatchObject({ revision: 2, values: { size: '2' } });
});

test('a value is stored as typed, and keeps its Windows line breaks', async () => {
  await openContext({ banner: 'one\r\ntwo\r\n', untouched: 'a\rb\r\nc\n' });
  await user.editKey('banner', 'one\nthree\n');
  await user.key('untouched').click();
  await user.button('Save to draft').click();
  await user.addKey(' pasted.key ', ' 007 ');
  await user.addKey('empty', '');
  await user.button('Review and publish').click();
  await user.publish();
  expect((await stored()).values).toEqual({
    banner: 'one\r\nthree\r\n',
    untouched: 'a\rb\r\nc\n',
    'pasted.key': ' 007 ',
    empty: '',
  });
});

test('a new context has its name checked, and is made by its first release', async () => {
  await user.go('Config');
  await user.button('New context').click();
  await page.getByLabel('App').fill('a/b');
  await user.button('Continue').click();
  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toContain('"/"');
  await page.getByLabel('App').fill('billing');
  await page.getByLabel('Profile').fill('prod');
  await user.button('Continue').click();
  await user.addKey('db.url', 'postgres://db');
  await user.button('Review and publish').click();
  await user.publish();
  context = 'billing,prod';
  expect(await stored()).toMatchObject({ revision: 1, values: { 'db.url': 'postgres://db' } });
});

test('the keyboard alone finds a context among others, edits one of 2,000 keys and publishes', async () => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await openContext(Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`limits.k${index}`, '1'])));
  await user.go('Overview');
  await press('Control+k');
  await page.keyboard.type(context);
  await page.getByRole('option', { name: context }).waitFor();
  await press('Enter');
  await user.key('limits.k0').waitFor();
  expect(await page.getByRole('treeitem').count()).toBeLessThan(50);

  await press('/', 'Tab', 'Tab', 'End', 'Delete', 'ArrowUp', 'Delete', 'u', 'Enter');
  await page.keyboard.type('5\n');
  await press('Shift+Tab', 'Enter');
  await page.keyboard.type('By keyboard\n');
  await page.getByText('Published revision 2').waitFor();
  expect((await platform.get(`/config/${context}/releases/2`)).changes).toEqual([
    { key: 'limits.k1998', before: '1', after: '5' },
    { key: 'limits.k1999', before: '1', after: null },
  ]);
});
