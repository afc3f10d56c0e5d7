import { connect, digestCredential } from '@quorate/client';
import { Quorate } from '@quorate/sdk';
import { launchBrowser, MARKUP, openConsole } from '../../support/browser';
import { startOidcProvider } from '../../support/oidc';
import { startPlatform } from '../../support/platform';
import { freePort } from '../../support/ports';
import { waitUntil } from '../../support/wait';

let browser;
let platform;
let provider;
let sdk;
let admin;
let other;

beforeAll(async () => {
  const port = await freePort();
  [browser, provider] = await Promise.all([launchBrowser(), startOidcProvider(`http://127.0.0.1:${port}`)]);
  platform = await startPlatform({
    args: ['--http-port', `${port}`, '--oidc-label', 'Company login'],
    env: provider.env,
  });
  sdk = await Quorate.connect({ connect: platform.connectString });
  for (const app of ['orders', 'billing']) {
    await sdk.register({ service: app, id: `${app}-1`, address: '127.0.0.1', port: 1 });
    await platform.publish(app, { baseRevision: 0, set: { size: '1' } });
  }
  await sdk.client.create('/open', 'data');
  admin = await openConsole(browser, platform);
  await admin.signIn();
});
afterEach(async () => {
  await other?.close();
  other = undefined;
  await admin.page.keyboard.press('Escape');
  expect(admin.faults).toEqual([]);
});
afterAll(async () => {
  await sdk?.close();
  await Promise.all([browser?.close(), platform?.stop(), provider?.stop()]);
});

async function signInAs(account) {
  other = await openConsole(browser, platform);
  await other.signIn(account);
}

const pagesOf = (user) => user.page.getByRole('navigation', { name: 'Main' }).getByRole('link').allInnerTexts();

async function takeSecret(label) {
  const secret = await admin.page.getByRole('group', { name: label, exact: true }).locator('pre').innerText();
  await admin.button('Done').click();
  return secret;
}

test("a viewer's console offers no change on any page (complaint 20)", async () => {
  await platform.change('PUT', '/services/billing/check', { kind: 'tcp' });
  await platform.change('PATCH', '/services/billing/overrides/billing-1', { weight: 2, reason: 'Larger' });
  const [{ id: session }] = (await platform.get('/sessions')).filter(({ own }) => !own);
  const changing = /^(Add|Drain|More|Set|Edit|Remove|Lift|Delete|Expire|New|Import|Restore|Review|Protect|Reveal)\b/;
  const offersAt = async (user, path, text) => {
    await user.visit(path);
    await user.sees(text);
    return user.page.getByRole('main').getByRole('button', { name: changing }).count();
  };
  await signInAs(await platform.addUser('viewer-1', [{ role: 'viewer' }]));
  for (const [path, text] of [
    ['/services', 'Flavour'],
    ['/services/orders', 'orders-1'],
    ['/services/orders/check', 'no health check'],
    ['/services/billing/check', 'TCP connect'],
    ['/services/billing/overrides', 'Larger'],
    ['/services/orders/instances/orders-1', 'Registration'],
    ['/config', 'Read by'],
    ['/config/orders', 'size'],
    [`/sessions/${session}`, 'Ephemeral znodes'],
    ['/znodes/open', 'Access control list'],
  ]) {
    const [forViewer, forAdmin] = await Promise.all([offersAt(other, path, text), offersAt(admin, path, text)]);
    expect([path, forViewer, forAdmin > 0]).toEqual([path, 0, true]);
  }
  await other.go('Access');
  expect(await other.page.getByRole('tab').allInnerTexts()).not.toContain('Users');
  await other.visit('/access/users');
  await other.sees('Your roles do not allow this');
});

test('a user is added for one app, sees only that, gains a role live, and is signed out when disabled', async () => {
  const account = { username: 'editor-1', password: 'long enough to pass' };
  await admin.go('Access');
  await admin.button('Add a user').click();
  await admin.fill({ Username: ' Editor-1 ', Password: 'short', App: 'orders' });
  await admin.button('Add').click();
  await admin.sees('Password: must have at least 12 characters');
  expect(await admin.accessibilityViolations()).toEqual([]);
  await admin.submit('Add', { Password: account.password });
  await admin.row('editor-1').getByText('Viewer of orders').waitFor();

  await signInAs(account);
  await other.row('orders').waitFor();
  expect(await other.row('billing').count()).toBe(0);
  expect(await pagesOf(other)).not.toContain('Znodes');
  await other.go('Services', 'orders');
  await other.row('orders-1').waitFor();

  await admin.button('Edit editor-1').click();
  await admin.page.getByRole('combobox', { name: 'Role' }).selectOption('Editor');
  await admin.submit('Save');
  await other.button('Drain 127.0.0.1:1').waitFor();

  await admin.button('Edit editor-1').click();
  await admin.page.getByLabel('Disabled').check();
  await admin.submit('Save');
  await other.heading('Sign in').waitFor();
  await admin.button('Delete editor-1').click();
  await admin.submit('Delete');
  await admin.row('editor-1').waitFor({ state: 'detached' });
});

test('a user changes their own password', async () => {
  const account = await platform.addUser('viewer-2', [{ role: 'viewer' }]);
  const password = 'another long password';
  await signInAs(account);
  await other.page.getByRole('link', { name: 'viewer-2' }).click();
  await other.button('Change password').click();
  await other.fill({ Current: 'wrong', New: password, Repeat: password });
  await other.button('Change').click();
  await other.page.getByRole('dialog').getByRole('alert').waitFor();

  // The old login has ended, and a read has been refused for that, before the new cookie arrives.
  await other.page.route('**/auth/password', async (route) => {
    const refusal = other.page.waitForResponse((response) => response.status() === 401);
    const { 'content-type': type, cookie } = await route.request().allHeaders();
    const init = { method: 'POST', body: route.request().postData(), headers: { 'content-type': type, cookie } };
    const { status, headers } = await platform.request('/auth/password', init);
    await refusal;
    await route.fulfill({ status, headers: { 'set-cookie': headers.getSetCookie().join('\n') } });
  });
  await other.submit('Change', { Current: account.password });
  await other.button('Sign out').click();
  await other.signIn({ ...account, password });
});

test('single sign-on says why it failed, and lets in a user who then waits for a role', async () => {
  await provider.setAccount('subject-1', { preferred_username: 'sso-1' });
  const user = await openConsole(browser, platform);
  const { page } = user;
  // The provider's pages ask another host for a font.
  await page.route(
    ({ hostname }) => hostname !== '127.0.0.1',
    (route) => route.abort(),
  );
  const start = () => page.getByRole('link', { name: 'Continue with Company login' }).click();
  await start();
  await page.getByRole('link', { name: 'Cancel' }).click();
  await user.sees(/The login failed.*aborted/);

  await start();
  await page.locator('[name=login]').fill('subject-1');
  await page.locator('[name=password]').fill('any');
  await user.button('Sign-in').click();
  await user.button('Continue').click();
  await user.sees('You have no role yet');
  await platform.change('PATCH', '/users/sso-1', { grants: [{ role: 'viewer' }] });
  await user.heading('Overview').waitFor();
  await page.context().close();
});

test('a token is shown once, has the roles chosen for it, and is revoked', async () => {
  await admin.visit('/access/tokens');
  await admin.button('Create a token').click();
  await admin.page.getByLabel('Limit it').check();
  await admin.fill({ Name: MARKUP, App: 'orders' });
  await admin.button('Create').click();
  const secret = await takeSecret('Token');
  const statusOf = async (path) =>
    (await platform.request(path, { headers: { authorization: `Bearer ${secret}` } })).status;
  expect([await statusOf('/config/orders'), await statusOf('/config/billing')]).toEqual([200, 403]);
  await admin.row(MARKUP).getByText('Viewer of orders').waitFor();
  expect(await admin.page.content()).not.toContain(secret);

  await admin.button(`Revoke ${MARKUP}`).click();
  await admin.submit('Revoke');
  expect(await statusOf('/config/orders')).toBe(401);
});

test("an app's credential is issued, rotated with a grace, and revoked", async () => {
  async function readsConfig(secret) {
    const client = await connect(platform.connectString, { auth: [digestCredential(...secret.split(':'))] });
    return client
      .getData('/secrets/payments/pin')
      .then(() => true)
      .catch(() => false)
      .finally(() => client.close());
  }
  await platform.change('POST', '/config/payments/releases', {
    baseRevision: 0,
    set: { pin: '1' },
    secret: { pin: true },
  });
  await admin.visit('/access/credentials');
  await admin.button('Issue a credential').click();
  await admin.fill({ Name: 'payments' });
  await admin.button('Issue').click();
  const first = await takeSecret('Credential');
  await waitUntil('the credential works', () => readsConfig(first));

  await admin.button('Rotate payments').click();
  await admin.button('Rotate').click();
  const second = await takeSecret('Credential');
  await admin.sees('The old password works until');
  expect([await readsConfig(first), await readsConfig(second)]).toEqual([true, true]);
  await admin.button('Retire the old password of payments').click();
  await admin.submit('Retire');
  expect([await readsConfig(first), await readsConfig(second)]).toEqual([false, true]);

  await admin.button('Revoke payments').click();
  await admin.submit('Revoke');
  await admin.sees('No credentials yet');
  expect(await readsConfig(second)).toBe(false);
});
