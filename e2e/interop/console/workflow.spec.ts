import { readFile } from 'node:fs/promises';
import { startBackend } from '../../suites/api-instances';
import { launchBrowser, MARKUP, openConsole } from '../../support/browser';
import { startExample } from '../../support/example';
import { startPlatform } from '../../support/platform';
import { waitUntil } from '../../support/wait';

let browser;
let platform;
let admin;
let editor;
let cleanUps = [];

beforeAll(async () => {
  [browser, platform] = await Promise.all([launchBrowser(), startPlatform()]);
  const account = await platform.addUser('editor-1', [{ role: 'editor' }]);
  [admin, editor] = await Promise.all([
    openConsole(browser, platform, { colorScheme: 'dark' }),
    openConsole(browser, platform),
  ]);
  await Promise.all([admin.signIn(), editor.signIn(account)]);
});
afterEach(async () => {
  await Promise.all(cleanUps.map((cleanUp) => cleanUp()));
  cleanUps = [];
  for (const user of [admin, editor]) {
    await user.page.keyboard.press('Escape');
    expect(user.faults).toEqual([]);
    expect(await user.page.locator('img[src]').count()).toBe(0);
  }
});
afterAll(() => Promise.all([browser?.close(), platform?.stop()]));

const pathOf = (context) => `/config/${encodeURIComponent(context)}`;
const valuesOf = async (context) => (await platform.get(pathOf(context))).values;
const release = (context, baseRevision, set) =>
  platform.change('POST', `${pathOf(context)}/releases`, { baseRevision, set });
const group = (user, name) => user.page.getByRole('group', { name, exact: true });

async function edit(user, context, values = {}) {
  await user.visit(pathOf(context));
  await user.heading(context).waitFor();
  await user.startEditing();
  for (const [key, value] of Object.entries(values)) await user.editKey(key, value);
}

async function review(user, context, values) {
  await edit(user, context, values);
  await user.button('Review and publish').click();
}

async function choose(user, menu, item) {
  await user.button(menu).click();
  await user.page.getByRole('menuitem', { name: item, exact: true }).click();
}

test('two editors: the second keeps their text, and merges three ways (complaints 12 and 13)', async () => {
  await release('shop', 0, { kept: '1', yielded: '1', mine: '1', theirs: '1', doc: 'a\nb\nc' });
  await edit(editor, 'shop');
  await editor.button('Properties').click();
  const typed = '# A note\nkept=me\nyielded=me\nmine=me\ntheirs=1\ndoc=A\\nb\\nc';
  await editor.pasteCode('Keys as text', typed);
  await editor.sees('4 unpublished edits');
  await editor.button('Review and publish').click();
  await editor.diffOf('mine');
  await editor.fill({ Comment: 'Typed once' });

  await review(admin, 'shop', { kept: 'them', yielded: 'them', theirs: 'them', doc: 'a\nb\nC' });
  await admin.publish();
  expect((await valuesOf('shop')).mine).toBe('1');

  await editor.button('Publish').click();
  await editor.sees('another change came first');
  await editor.sees('Someone else changed 3 keys');
  expect(await group(editor, 'kept').locator('pre').allInnerTexts()).toEqual(['1', 'them', 'me']);
  expect((await editor.page.locator('.cm-line').allTextContents()).join('\n')).toBe(typed);
  expect(await editor.button('Publish').isDisabled()).toBe(true);
  await group(editor, 'doc').getByRole('button', { name: 'Merge' }).click();
  expect(await editor.accessibilityViolations()).toEqual([]);

  await group(editor, 'kept').getByText('Use mine').click();
  await group(editor, 'yielded').getByText('Keep theirs').click();
  await editor.button('Use this').click();
  await editor.sees('3 changes, all at once');
  expect(await editor.diffOf('kept')).toEqual(['-them', '+me']);
  await editor.submit('Publish');
  expect(await valuesOf('shop')).toEqual({ kept: 'me', yielded: 'them', mine: 'me', theirs: 'them', doc: 'A\nb\nC' });
  expect(await platform.get('/config/shop/releases/3')).toMatchObject({ author: 'editor-1', comment: 'Typed once' });
});

test('a protected context changes only when a second person approves', async () => {
  await release('bank,prod', 0, { limit: '1' });
  await admin.visit(pathOf('bank,prod'));
  await choose(admin, 'More', 'Protect');
  await admin.publish();
  await admin.sees('Protected');

  await review(editor, 'bank,prod', { limit: MARKUP });
  await editor.submit('Ask for approval', { Comment: MARKUP });
  await editor.sees('someone else must approve');
  expect(await editor.button('Approve').count()).toBe(0);
  expect(await valuesOf('bank,prod')).toEqual({ limit: '1' });

  await admin.page.getByRole('link', { name: 'Approvals 1' }).click();
  await admin.row(MARKUP).getByRole('link').click();
  expect(await admin.diffOf('limit')).toEqual(['-1', `+${MARKUP}`]);
  expect(await admin.accessibilityViolations()).toEqual([]);
  await admin.button('Approve').click();
  await admin.submit('Approve');
  await admin.key('limit').getByText(MARKUP).waitFor();
  await editor.sees('This change no longer waits');

  await review(editor, 'bank,prod', { limit: '3' });
  await editor.submit('Ask for approval');
  await admin.page.getByRole('link', { name: 'Open', exact: true }).click();
  await admin.button('Turn down').click();
  await admin.submit('Turn down', { Comment: 'Not today' });
  await admin.sees('Nothing waits for approval');
  expect(await valuesOf('bank,prod')).toEqual({ limit: MARKUP });
});

test('the first revision is restored as a new one, and a deletion is undone (complaint 14)', async () => {
  await release('mail', 0, { host: 'old' });
  await release('mail', 1, { host: 'new', port: '25' });
  await editor.visit('/config/mail/releases');
  await editor.button('Restore revision 1').click();
  expect([await editor.diffOf('host'), await editor.diffOf('port')]).toEqual([['-new', '+old'], ['-25']]);
  await editor.publish('Back');
  await editor.row('Back').getByRole('cell', { name: '3', exact: true }).waitFor();
  expect(await valuesOf('mail')).toEqual({ host: 'old' });

  await choose(editor, 'More', 'Delete');
  await editor.publish();
  await editor.sees('This context has been deleted');
  await editor.go('Config');
  await editor.tab('Deleted');
  await editor.button('Undelete mail').click();
  await editor.publish();
  await editor.sees('No context has been deleted');
  expect(await platform.get('/config/mail')).toMatchObject({ revision: 5, values: { host: 'old' } });
});

test('a real instance rejects a canary, which aborts it; a sound one is promoted; a bad release is reported', async () => {
  await release('orders', 0, { greeting: 'Hello', retries: '3' });
  const [chosen, other] = await Promise.all([1, 2].map(() => startExample({ connectString: platform.connectString })));
  cleanUps.push(chosen.kill, other.kill);
  async function startCanary() {
    await editor.button('Review and publish').click();
    await editor.page.getByLabel('Try it on some').check();
    await editor.submit('Start the canary', { 'Instance ids': chosen.id });
  }

  await edit(editor, 'orders', { greeting: 'Hi', retries: 'many' });
  await startCanary();
  await editor.sees(/The canary was aborted automatically.*retries/);
  await editor.region('Revision 1').getByText('2 of 2 applied').waitFor();
  expect([await chosen.greeting(), await other.greeting()]).toEqual(['Hello', 'Hello']);

  await editor.button('Copy it to my draft').click();
  await editor.sees('2 unpublished edits');
  await editor.editKey('retries', '4');
  await startCanary();
  await editor.region('Canary').getByText('1 of 1 applied').waitFor();
  expect([await chosen.greeting(), await other.greeting()]).toEqual(['Hi', 'Hello']);
  expect(await editor.accessibilityViolations()).toEqual([]);
  await editor.button('Change who gets it').click();
  await editor.submit('Save', { Percent: '100' });
  await editor.region('Canary').getByText('2 of 2 applied').waitFor();
  await editor.button('Promote').click();
  await editor.submit('Promote');
  await editor.region('Revision 2').getByText('2 of 2 applied').waitFor();
  expect(await editor.page.getByText('was aborted').count()).toBe(0);

  await review(editor, 'orders', { retries: '99' });
  await editor.publish();
  await editor.sees(/^0 of 2 applied, 2 rejected: retries/);
});

test('drafts of two contexts go as one change set, which a schema refuses as a whole', async () => {
  await release('cart', 0, { size: '1' });
  await release('stock', 0, { size: '1' });
  await admin.visit('/config/cart/schema');
  await admin.button('Add a schema').click();
  await admin.pasteCode('Schema', '{"properties": {"size": {"type": "integer", "maximum": 9}}}');
  await admin.submit('Save');

  await edit(admin, 'cart', { size: '10' });
  await edit(admin, 'stock', { size: '2' });
  await admin.go('Config');
  await admin.button('Review and publish together').click();
  await admin.sees(/cart: size must be <= 9/);
  expect(await admin.button('Publish').isDisabled()).toBe(true);
  await admin.button('Cancel').click();

  await edit(admin, 'cart', { size: '9' });
  await admin.go('Config');
  await admin.button('Review and publish together').click();
  await admin.publish();
  await admin.region('Your drafts').waitFor({ state: 'detached' });
  expect([await valuesOf('cart'), await valuesOf('stock')]).toEqual([{ size: '9' }, { size: '2' }]);
});

test('the effective config names its layers, chosen keys are promoted, and a value is found', async () => {
  await release('application', 0, { timeout: 'shared', region: 'north' });
  await release('ship,test', 0, { timeout: 'tested', url: 'needle.example', extra: '1' });
  await editor.visit('/config/ship%2Ctest/effective');
  expect(await editor.row('timeout').innerText()).toMatch(/tested\s+ship,test\s+shared in application/);
  expect(await editor.row('region').innerText()).toMatch(/north\s+application/);

  await editor.tab('Compare');
  await editor.page.getByRole('combobox', { name: 'Compare with' }).fill('ship,prod');
  await editor.page.keyboard.press('Enter');
  await editor.page.getByLabel('timeout').check();
  await editor.button('Promote 1 key to ship,prod').click();
  await editor.publish();
  await editor.sees('2 keys differ');
  expect(await valuesOf('ship,prod')).toEqual({ timeout: 'tested' });

  await editor.go('Config');
  await editor.tab('Search');
  await editor.page.getByRole('searchbox', { name: 'Search keys' }).fill('NEEDLE');
  await editor.row('ship,test').getByRole('link').click();
  await editor.key('url').waitFor();
  expect(await editor.key('extra').count()).toBe(0);
});

test('a file is imported after a preview, a bad one is refused with its cause, and the keys are exported', async () => {
  async function upload(buffer) {
    await editor.page.locator('input[type=file]').setInputFiles({ name: 'geo.yaml', mimeType: 'text/plain', buffer });
    await editor.button('Show the diff').click();
  }
  await editor.go('Config');
  await editor.button('Import').click();
  await upload(Buffer.from('a: größe', 'latin1'));
  await editor.sees('geo.yaml is not UTF-8');
  await upload(Buffer.alloc(2 ** 21 + 1, 'a'));
  await editor.sees('size limit of 2 MiB');
  await upload(Buffer.from('a: 1\na: 2'));
  await editor.sees(/geo\.yaml, line 2.*Duplicate key/);
  await upload(
    Buffer.from('\ufeff# 中文\r\ncountry: NO\r\n---\r\nspring.config.activate.on-profile: prod\r\nzip: 01\r\n'),
  );
  expect([await editor.diffOf('country'), await editor.diffOf('zip')]).toEqual([['+NO'], ['+01']]);
  expect((await platform.request('/config/geo')).status).toBe(404);
  await editor.submit('Publish');
  expect([await valuesOf('geo'), await valuesOf('geo,prod')]).toEqual([{ country: 'NO' }, { zip: '01' }]);

  await editor.visit('/config/geo');
  const [download] = await Promise.all([editor.page.waitForEvent('download'), choose(editor, 'Export', 'JSON')]);
  expect(JSON.parse(await readFile(await download.path(), 'utf8'))).toEqual({ country: 'NO' });
});

test('an admin adds a webhook, and sees its delivery', async () => {
  const receiver = await startBackend();
  cleanUps.push(receiver.stop);
  const url = `http://127.0.0.1:${receiver.port}/hook`;
  await admin.go('Config');
  await admin.tab('Webhooks');
  await admin.button('Add a webhook').click();
  await admin.fill({ Address: url });
  await admin.button('Add').click();
  await admin.button('Done').click();
  await release('hooked', 0, { a: '1' });
  await waitUntil('it is delivered', async () => (await platform.get('/webhooks'))[0].lastAttempt);
  await admin.row(url).getByText('Delivered').waitFor();
  await admin.button(`Delete ${url}`).click();
  await admin.submit('Delete');
  await admin.sees('No webhooks yet');
});
