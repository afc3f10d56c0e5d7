import { SECRET_MASK } from '@quorate/contract';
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
afterEach(async () => {
  await page.keyboard.press('Escape');
  expect(user.faults).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), platform?.stop()]));

const stored = () => platform.get(`/config/${encodeURIComponent(context)}`);

async function publishElsewhere(set, baseRevision) {
  expect((await platform.publish(context, { baseRevision, set })).status).toBe(201);
}

async function viewContext(values) {
  context = `app-${++contextCount}`;
  await publishElsewhere(values, 0);
  await user.visit(`/config/${context}`);
  await user.heading(context).waitFor();
}

async function openContext(values) {
  await viewContext(values);
  await user.startEditing();
}

test('a context opens for viewing, and a click shows a whole value', async () => {
  await viewContext({ banner: 'one\ntwo' });
  await user.key('banner').click();
  expect(await page.getByRole('dialog').locator('pre').innerText()).toBe('one\ntwo');
  expect(await page.getByRole('dialog').getByRole('textbox').count()).toBe(0);
  await user.button('Close').click();
  await user.button('YAML').click();
  await user.pasteCode('Keys as text', 'typed: over');
  expect(await user.codeOf('Keys as text')).toBe('banner: |-\n  one\n  two\n');
});

test('switching between the tree and the three texts changes no value (complaint 16)', async () => {
  const values = { 'a.b': '1', 'a.b.c': 'NO', path: 'C:\\new\\n', crlf: 'a\r\nb', 'hosts[0]': '01', '键 😀': ' 值 ' };
  await openContext(values);
  for (const [view, count] of [
    ['YAML', 1],
    ['JSON', 2],
    ['Properties', 3],
  ]) {
    await user.button(view).click();
    const text = await user.codeOf('Keys as text');
    const added = {
      YAML: `${text}YAML: on`,
      JSON: text.replace('{', '{"JSON": 1.10,'),
      Properties: `${text}Properties=x`,
    };
    await user.pasteCode('Keys as text', added[view]);
    await user.sees(`${count} unpublished edit`);
  }
  await user.button('Tree').click();
  await user.button('Review and publish').click();
  await user.publish();
  expect((await stored()).values).toEqual({ ...values, YAML: 'on', JSON: '1.10', Properties: 'x' });
});

test('text with a fault names its line, stays out of the draft, and is not left behind unasked', async () => {
  await openContext({ size: '1' });
  await user.button('YAML').click();
  await user.pasteCode('Keys as text', 'size: 2\nsize: 3\n');
  await user.sees('Not saved: line 2, column 1: Duplicate key');
  expect(await user.button('Tree').isDisabled()).toBe(true);
  await user.tab('Releases');
  await user.button('Cancel').click();

  // Sound text that has not been sent yet goes into the draft before the page changes.
  await user.pasteCode('Keys as text', 'size: 4\n');
  await user.tab('Releases');
  await user.row('Added size').waitFor();
  await user.tab('Keys');
  await user.startEditing();
  await user.key('size').getByText('4').waitFor();
});

test('a secret is masked in the tree, the text and the diff, is revealed on request, and outlives an edit', async () => {
  await openContext({ size: '1' });
  await user.button('Add a key').click();
  await page.getByLabel('Secret').check();
  await user.submit('Save to draft', { Key: 'password', Value: 'hunter2' });
  await user.button('Review and publish').click();
  expect(await user.diffOf('password')).toEqual([`+${SECRET_MASK}`]);
  await user.publish();

  await user.startEditing();
  await user.button('Properties').click();
  await user.pasteCode('Keys as text', `password=${SECRET_MASK}x\nsize=2`);
  await user.sees('replace its whole mask');
  await user.pasteCode('Keys as text', `password=${SECRET_MASK}\nsize=2`);
  await user.sees('1 unpublished edit');
  await user.button('Review and publish').click();
  await user.publish();
  await user.button('Tree').click();
  await user.key('password').click();
  expect(await page.content()).not.toContain('hunter2');
  await user.button('Reveal').click();
  await user.sees('hunter2');
  await user.button('Close').click();
  expect(await page.content()).not.toContain('hunter2');
  await user.go('Audit');
  await user.row(context).getByText('Secret revealed').waitFor();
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
  await page.route('**/change-sets', (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await user.button('Publish').click();
  await user.sees('It is safe to publish again');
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
  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toMatch(/Nothing was published.*comment/s);
  await user.publish();
  expect((await stored()).values).toEqual({ size: '2' });
});

test('a draft outlasts a reload and a lost login', async () => {
  await openContext({ size: '1' });
  await user.editKey('size', '2');
  await page.reload();
  await user.button('Review and publish').click();
  await user.diffOf('size');
  await page.context().clearCookies();
  await user.button('Publish').click();

  await user.signIn();
  await user.startEditing();
  await user.button('Review and publish').click();
  await user.publish();
  expect(await stored()).toMatchObject({ revision: 2, values: { size: '2' } });
});

test('a value is stored as typed, and keeps its Windows line breaks', async () => {
  await openContext({ banner: 'one\r\ntwo\r\n', untouched: 'a\rb\r\nc\n' });
  await user.editKey('banner', 'one\nthree\n');
  await user.key('untouched').click();
  await user.submit('Save to draft');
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
  await user.fill({ App: 'a/b' });
  await user.button('Continue').click();
  expect(await page.getByRole('dialog').getByRole('alert').innerText()).toContain('"/"');
  await user.fill({ App: 'billing', Profile: 'prod' });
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

  await press('/', 'Tab', 'Enter');
  await user.button('Stop editing').waitFor();
  await press('Tab', 'Tab', 'End', 'Delete', 'ArrowUp', 'Delete', 'u', 'Enter');
  await page.keyboard.type('5\n');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await press('Shift+Tab', 'Enter');
  await user.diffOf('limits.k1998');
  await page.keyboard.type('By keyboard\n');
  await page.getByText('Published revision 2').waitFor();
  expect((await platform.get(`/config/${context}/releases/2`)).changes).toMatchObject([
    { key: 'limits.k1998', before: '1', after: '5' },
    { key: 'limits.k1999', before: '1', after: null },
  ]);
});
