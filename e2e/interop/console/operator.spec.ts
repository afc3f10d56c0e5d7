import { readFile } from 'node:fs/promises';
import { connect, LeaderElection, Lock } from '@quorate/client';
import { Quorate } from '@quorate/sdk';
import { launchBrowser, MARKUP, openConsole } from '../../support/browser';
import { startPlatform } from '../../support/platform';
import { waitUntil } from '../../support/wait';

let browser;
let platform;
let client;
let user;
let page;

beforeAll(async () => {
  [browser, platform] = await Promise.all([launchBrowser(), startPlatform()]);
  client = await connect(platform.connectString);
  user = await openConsole(browser, platform);
  page = user.page;
  await user.signIn();
});
afterEach(async () => {
  await page.keyboard.press('Escape');
  expect(user.faults).toEqual([]);
  expect(await page.locator('img[src]').count()).toBe(0);
});
afterAll(async () => {
  await client?.close();
  await Promise.all([browser?.close(), platform?.stop()]);
});

const bytesAt = async (path) => Buffer.from((await client.getData(path)).data);
const entry = (number) => page.getByRole('group', { name: `Entry ${number}` });

test('an instance leads to its session and back, and an admin expires the session', async () => {
  const sdk = await Quorate.connect({ connect: platform.connectString, cacheDir: false });
  try {
    await sdk.register({ service: 'orders', id: MARKUP, address: '127.0.0.1', port: 1 });
    await sdk.discover('billing');
    const [{ sessionId }] = await platform.get('/services/orders/instances');
    await user.go('Services', 'orders', sessionId);
    await user.region('Ephemeral znodes').getByText(`/services/orders/${MARKUP}`).waitFor();
    await user.region('Watches').getByText('/services/billing', { exact: true }).waitFor();
    await user.region('Instances').getByRole('link', { name: MARKUP }).click();
    await user.heading('127.0.0.1:1').waitFor();

    await user.go('Sessions', sessionId);
    await user.button('Expire').click();
    await user.submit('Expire');
    await user.sees('This session is not connected');
    await waitUntil('it has registered under a new session', async () => {
      const [instance] = await platform.get('/services/orders/instances');
      return instance.sessionId !== sessionId;
    });
    await user.go('Audit');
    await user.row(sessionId).getByText('Session expired').waitFor();
  } finally {
    await sdk.close();
  }
});

test('a znode is created, edited as JSON and as hex, and deleted with all below it', async () => {
  await client.create('/edited', '');
  await user.go('Znodes');
  await page.getByRole('tree').getByText('edited').click();
  await user.heading('edited').waitFor();
  await user.button('Add a child').click();
  await user.pasteCode('Data', `{"id":72057594037927937,"tag":"${MARKUP}"}`);
  await user.submit('Create', { Name: MARKUP });
  await user.heading(MARKUP).waitFor();
  expect(await user.codeOf("The znode's data")).toBe(`{\n  "id": 72057594037927937,\n  "tag": "${MARKUP}"\n}`);

  await user.button('Edit the data').click();
  await user.pasteCode('Data', '{"id":');
  await user.button('Save').click();
  await user.sees('choose Text to save it');
  await page.getByRole('dialog').getByRole('button', { name: 'Hex' }).click();
  await user.pasteCode('Data', 'ff 00 0d 0a');
  await user.submit('Save');
  expect(await bytesAt(`/edited/${MARKUP}`)).toEqual(Buffer.from([255, 0, 13, 10]));
  await user.sees('000000  ff 00 0d 0a');

  await page.getByRole('navigation', { name: 'Breadcrumbs' }).getByText('edited').click();
  await user.region('Data').getByText('Empty').waitFor();
  await user.button('Delete').click();
  await page.getByLabel('Also delete its 1 child').check();
  await user.submit('Delete');
  await user.heading('Znodes').waitFor();
  expect(await client.exists('/edited')).toBeNull();
});

test("an edit of a znode that changed meanwhile is refused, and keeps the user's text", async () => {
  await client.create('/raced', 'one\r\ntwo');
  await user.visit('/znodes/raced');
  await user.button('Edit the data').click();
  await page.getByRole('textbox', { name: 'Data', exact: true }).press('Control+End');
  await page.keyboard.type('!');
  await client.setData('/raced', 'Theirs');
  await user.button('Save').click();
  await user.sees('Someone has changed this znode');
  expect(String(await bytesAt('/raced'))).toBe('Theirs');
  await user.button('Replace theirs').click();
  await user.submit('Save');
  expect(String(await bytesAt('/raced'))).toBe('one\r\ntwo!');
});

test('the ACL editor warns before a lock-out, and closes a world-writable znode', async () => {
  await client.create('/guarded', 'data');
  await user.go('Znodes', 'what is world-writable', '/guarded');
  await user.region('Who can read or write this?').getByText('write', { exact: true }).first().waitFor();
  await user.button('Edit the ACL').click();
  await entry(1).getByLabel('Scheme').selectOption('digest');
  await user.fill({ User: 'someone', Password: 'only theirs' });
  await user.button('Save').click();
  await user.sees('This locks the console out');
  expect(await user.button('Save anyway').isDisabled()).toBe(true);
  expect(await user.accessibilityViolations()).toEqual([]);
  expect(String(await bytesAt('/guarded'))).toBe('data');

  await user.button('Add the platform').click();
  await user.button('Save').click();
  await user.sees('Before you save');
  await user.submit('Save anyway');
  await user.region('Access control list').getByText('digest:someone').waitFor();
  await expect(client.getData('/guarded')).rejects.toMatchObject({ code: 'NoAuth' });

  // An entry whose password the console never sees survives another edit.
  await user.button('Edit the ACL').click();
  await user.button('Add an entry').click();
  await user.submit('Save', { Address: '127.0.0.1' });
  expect(String(await bytesAt('/guarded'))).toBe('data');
  await user.region('Access control list').getByText('digest:someone').waitFor();
  await user.visit('/access/exposure');
  await user.region('World-writable znodes').getByRole('progressbar').waitFor({ state: 'detached' });
  await user.row('/guarded').waitFor({ state: 'detached' });
});

test("the tree loads as it is opened, finds a deep znode, and does not change the platform's", async () => {
  await client.create('/wide', '');
  await Promise.all(Array.from({ length: 150 }, (_, index) => client.create(`/wide/n${1000 + index}`, '')));
  await client.create('/wide/n1149/needle', 'found');
  await user.visit('/znodes/wide');
  await page.getByRole('tree').getByText('Show more: 50 to go').waitFor();
  await page.getByRole('searchbox').fill('NEEDLE');
  await page.getByRole('link', { name: '/wide/n1149/needle' }).click();
  await user.region('Data').getByText('found').waitFor();
  await page.getByRole('searchbox').fill('');
  await page.getByRole('tree').getByText('needle').waitFor();
  await page.getByRole('tree').getByText('Show more').click();
  await page.getByRole('tree').getByText('n1148').waitFor();

  await platform.publish('orders', { baseRevision: 0, set: { size: '1' } });
  await user.visit('/znodes/config/orders/size');
  await page.getByRole('note').waitFor();
  expect(await page.getByRole('button', { name: /^(Edit|Delete|Add)/ }).count()).toBe(0);
});

test('locks and elections show who holds and who waits', async () => {
  const holder = await new Lock(client, '/locks/billing').acquire();
  const waiter = new Lock(client, '/locks/billing').acquire();
  await new LeaderElection(client, '/elections/jobs', MARKUP).acquire();
  await waitUntil(
    'the second is in line',
    async () => (await platform.get('/locks?path=/locks')).locks[0].contenderCount === 2,
  );
  await user.go('Locks');
  await user.region('/elections/jobs').getByText(MARKUP).waitFor();
  await user.region('/elections/jobs').getByText('Leads').waitFor();
  expect(await user.region('/locks/billing').locator('td:first-child').allInnerTexts()).toEqual(['Holds', 'Waits']);
  expect(await user.accessibilityViolations()).toEqual([]);
  await holder.release();
  await (await waiter).release();
});

test("the ensemble's charts follow the sessions", async () => {
  await user.go('Ensemble');
  const count = (await platform.get('/sessions')).length;
  const another = await connect(platform.connectString);
  await user
    .region('Sessions')
    .getByText(`: ${count + 1}`)
    .waitFor();
  await another.close();
  await user.region('Requests per second').getByText('Writes').waitFor();
});

test('the audit log is filtered by who, what and when, and exported with those filters', async () => {
  await platform.publish('audited', { baseRevision: 0, set: { a: '1' }, comment: '=1+1' });
  await platform.publish('unrelated', { baseRevision: 0, set: { a: '1' } });
  const [{ actor }] = await waitUntil('the rows are in SQL', async () => {
    const rows = await platform.get('/audit?target=unrelated');
    return rows.length > 0 && rows;
  });
  await user.go('Audit');
  await page.getByLabel('Who').fill(actor);
  await page.waitForURL(/actor/);
  await page.getByLabel('Target').fill('audited');
  await user.row('unrelated').waitFor({ state: 'detached' });
  await user.row('=1+1').waitFor();

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Export as CSV').click()]);
  const lines = (await readFile(await download.path(), 'utf8')).trim().split('\n');
  expect(lines).toEqual([expect.any(String), expect.stringContaining("'=1+1")]);

  await page.getByLabel('Until').fill('2001-01-01T00:00');
  await user.sees('No records match');
});
