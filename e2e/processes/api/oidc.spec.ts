import { startOidcProvider } from '../../support/oidc';
import { type Platform, startPlatform } from '../../support/platform';
import { freePort } from '../../support/ports';

let provider: Awaited<ReturnType<typeof startOidcProvider>>;
let platform: Platform;

beforeAll(async () => {
  const port = await freePort();
  provider = await startOidcProvider(`http://127.0.0.1:${port}`);
  platform = await startPlatform({
    args: [
      '--http-port',
      `${port}`,
      '--trusted-proxies',
      '127.0.0.1',
      '--oidc-group-grants',
      'ops=admin "QA team"=editor:orders,test',
    ],
    env: provider.env,
  });
});

afterAll(() => Promise.all([platform?.stop(), provider?.stop()]));

/** As much of a browser as the flow needs. */
class Browser {
  private readonly jar = new Map<string, string>();

  get cookie(): string {
    return Array.from(this.jar, (pair) => pair.join('=')).join('; ');
  }

  /** Follows redirects until a page, or until the way back to the API's callback. */
  async open(url: string, form?: Record<string, string>): Promise<string> {
    const body = form && new URLSearchParams(form);
    const headers = { cookie: this.cookie };
    const response = await fetch(url, { method: form ? 'POST' : 'GET', body, headers, redirect: 'manual' });
    await response.text();
    for (const line of response.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(line)!;
      this.jar.set(name, value);
    }
    const location = response.headers.get('location');
    if (location === null) return url;
    const next = new URL(location, url).href;
    return next.startsWith(platform.url) ? next : this.open(next);
  }

  /** Gives the callback's URL, unopened. */
  async authorize(sub: string): Promise<string> {
    const loginPage = await this.open(`${platform.url}/api/v1/auth/oidc/start`);
    const consentPage = await this.open(loginPage, { prompt: 'login', login: sub, password: 'any' });
    return this.open(consentPage, { prompt: 'consent' });
  }

  /** Who is logged in afterwards, or what the login page is told. */
  async finish(callback: string) {
    const { hash } = new URL(await this.open(callback));
    const me = await platform.as({ cookie: this.cookie }).send('GET', '/auth/me');
    return { status: me.status, me: me.body, error: new URLSearchParams(hash.split('?')[1]).get('error') };
  }
}

async function logIn(sub: string, claims: object) {
  await provider.setAccount(sub, claims);
  const browser = new Browser();
  return browser.finish(await browser.authorize(sub));
}

it('offers the button, and gives a newcomer no role', async () => {
  expect((await platform.as({}).send('GET', '/auth/methods')).body).toEqual({ oidc: { label: 'Single sign-on' } });
  expect(await logIn('sub-1', { email: 'Viewer-1@example.test', groups: ['constructor', 'others'] })).toMatchObject({
    error: null,
    me: { username: 'viewer-1@example.test', method: 'oidc', permissions: [] },
  });
  expect(await platform.get('/audit?target=viewer-1@example.test')).toMatchObject([
    { action: 'auth.login', summary: 'Logged in through OIDC' },
    { action: 'user.create' },
  ]);
});

it("follows a user's groups at each login, and keeps its name and the roles that an admin gave", async () => {
  const first = await logIn('sub-2', { preferred_username: 'editor-1', groups: ['QA team'] });
  expect(first.me.grants).toMatchObject([{ role: 'editor', app: 'orders', profile: 'test' }]);
  await platform.change('PATCH', '/users/editor-1', { grants: [{ role: 'viewer' }] });
  const second = await logIn('sub-2', { preferred_username: 'renamed', groups: [] });
  expect(second.me).toMatchObject({ username: 'editor-1', grants: [{ role: 'viewer' }] });

  await platform.change('PATCH', '/users/editor-1', { disabled: true });
  expect(await logIn('sub-2', { groups: ['ops'] })).toMatchObject({
    status: 401,
    error: expect.stringContaining('disabled'),
  });
});

it.each(['admin', 'admin-token', 'EDITOR-1'])('lets nobody become %s by taking that name', async (name) => {
  const outcome = await logIn(`other-${name}`, { preferred_username: name });
  expect(outcome).toMatchObject({ status: 401, error: expect.stringContaining('another user is named') });
});

it('takes a callback only once, and only in the browser that began the login', async () => {
  const browser = new Browser();
  const callback = await browser.authorize('sub-1');
  const other = new Browser();
  await other.open(`${platform.url}/api/v1/auth/oidc/start`);
  expect(await other.finish(callback)).toMatchObject({ status: 401, error: expect.stringContaining('this browser') });

  const { cookie } = browser;
  expect(await browser.finish(callback)).toMatchObject({ status: 200 });
  const again = await fetch(callback, { headers: { cookie }, redirect: 'manual' });
  expect([again.headers.get('location'), again.headers.getSetCookie()]).toEqual([
    expect.stringContaining('error='),
    [],
  ]);
  expect(await platform.get('/audit?action=auth.login-failed')).toHaveLength(6);
});

it("believes a trusted proxy's word on the client's address and scheme, and no earlier hop's", async () => {
  const proxied = platform.as({ 'x-forwarded-for': '192.0.2.1, 192.0.2.2', 'x-forwarded-proto': 'https' });
  const { headers } = await proxied.send('POST', '/auth/login', { username: 'admin', password: platform.password });
  expect(headers.getSetCookie()[0]).toContain('; Secure');
  expect(await platform.get('/audit?actor=admin')).toMatchObject([{ clientAddress: '192.0.2.2' }]);
});

it('says so when the provider is down, and still takes a password', async () => {
  const browser = new Browser();
  const callback = await browser.authorize('sub-1');
  await provider.stop();
  expect(await browser.finish(callback)).toMatchObject({ status: 401, error: expect.stringContaining('fetch failed') });
  await expect(platform.logIn()).resolves.toHaveProperty('cookie');
});
