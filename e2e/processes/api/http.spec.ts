import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Problem, PROBLEM_CONTENT_TYPE } from '@quorate/contract';
import { resetAdminPassword } from '../../../apps/api/src/maintenance';
import { type Platform, startPlatform } from '../../support/platform';

let platform: Platform;

beforeAll(async () => {
  platform = await startPlatform();
});

afterAll(() => platform?.stop());

const json = { 'content-type': 'application/json' };

describe('a bad request', () => {
  const post = (body: string | Buffer, context = 'orders') =>
    platform.request(`/config/${context}/releases`, { method: 'POST', body: body as string });

  it.each([
    ['baseRevision', '{"set":{"a":"1"}}'],
    ['baseRevision', '{"baseRevision":"0"}'],
    ['baseRevision', '{"baseRevision":-1}'],
    ['set.port', '{"baseRevision":0,"set":{"port":8080}}'],
    ['set.db', '{"baseRevision":0,"set":{"db":{"url":"x"}}}'],
    ['set.a', '{"baseRevision":0,"set":{"a":"\\ud800"}}'],
    ['set', '{"baseRevision":0,"set":{"":"1"}}'],
    ['set', '{"baseRevision":0,"set":{"__proto__":"1"}}'],
    ['set', '{"baseRevision":0,"set":["a"]}'],
    ['remove.0', '{"baseRevision":0,"set":{"a":"1"},"remove":["a"]}'],
    ['comment', '{"baseRevision":0,"comment":"a\\u0000"}'],
    ['values', '{"baseRevision":0,"values":{"a":"1"}}'],
    ['body', '{"baseRevision":0,'],
    ['body', 'null'],
    ['body', ''],
    ['body', Buffer.from('{"baseRevision":0,"set":{"a":"caf\xe9"}}', 'latin1')],
  ])('names %s in %s, and stores nothing', async (field, body) => {
    const answer = await post(body);
    expect(answer.headers.get('content-type')).toContain(PROBLEM_CONTENT_TYPE);
    expect(Problem.parse(answer.body)).toMatchObject({ status: 400, errors: [{ field }] });
    expect(answer.body.detail).toMatch(`${field}: `);
    expect((await platform.request('/config/orders')).status).toBe(404);
  });

  it.each([
    ['context', '/config/a,b,c'],
    ['context', '/config/a%2Fb'],
    ['context', `/config/${'a'.repeat(256)}`],
    ['revision', '/config/orders/releases/latest'],
    ['revision', '/config/orders/releases/99999999999'],
    ['perPage', '/services?perPage=1000000'],
    ['page', '/services?page=0'],
    ['sort', '/audit?sort=nothing'],
    ['since', '/audit?since=yesterday'],
    ['limit', '/audit?limit=5'],
    ['path', '/znodes?path=config'],
    ['url', '/config/100%'],
  ])('names %s in %s', async (field, path) => {
    expect((await platform.request(path)).body).toMatchObject({ status: 400, errors: [{ field }] });
  });

  it('is told of the limit on keys and bodies, and of the content type', async () => {
    const longKey = await platform.publish('orders', { baseRevision: 0, set: { ['a.'.repeat(600)]: '' } });
    expect(longKey.body).toMatchObject({ status: 400, detail: expect.stringContaining('1000 characters') });
    expect((await post(`"${'a'.repeat(8 << 20)}"`)).body).toMatchObject({ status: 413, code: 'too-large' });
    const headers = { authorization: `Bearer ${platform.token}` };
    const plain = await platform.request('/config/orders/releases', { method: 'POST', body: '{}', headers });
    expect(plain.body).toMatchObject({ status: 415, detail: expect.stringContaining('application/json') });
  });

  it.each(['/nothing', '/audit/nothing', '/services/nothing', '/znodes?path=/nothing', '/config/a/releases/1'])(
    'for %s is a 404',
    async (path) => expect((await platform.request(path)).body).toMatchObject({ status: 404, code: 'not-found' }),
  );

  it('is not a body that an editor saved with a BOM and CRLF', async () => {
    const { body } = await post('\uFEFF{\r\n"baseRevision": 0,\r\n"set": {"a": "é"}\r\n}\r\n', 'windows');
    expect(body.changes).toEqual([{ key: 'a', before: null, after: 'é' }]);
  });
});

describe('access', () => {
  it('keeps its secrets in files that only their owner may read', () => {
    for (const file of ['admin-password', 'platform.key', 'quorate.db', 'quorate.db-wal']) {
      expect([file, statSync(join(platform.dataDir, file)).mode & 0o777]).toEqual([file, 0o600]);
    }
    expect(statSync(join(platform.dataDir, 'tree')).mode & 0o777).toBe(0o700);
    expect(readFileSync(join(platform.dataDir, 'admin-password'), 'utf8')).toBe(`${platform.password}\n`);
  });

  it('ends a login, and its event stream, at logout, and audits both ends', async () => {
    const headers = await platform.logIn();
    expect((await platform.request('/auth/me', { headers })).body).toMatchObject({
      username: 'admin',
      method: 'password',
    });
    const stream = await platform.follow(headers);
    expect((await platform.request('/auth/logout', { method: 'POST', headers })).status).toBe(204);
    expect((await platform.request('/auth/me', { headers })).status).toBe(401);
    await stream.ended;
    expect(await platform.get('/audit?actor=admin')).toMatchObject([
      { action: 'auth.logout' },
      { action: 'auth.login' },
    ]);
  });

  it("refuses a change that another site's page sends with the user's cookie", async () => {
    const headers = { ...(await platform.logIn()), ...json, 'sec-fetch-site': 'same-site' };
    const body = JSON.stringify({ baseRevision: 0, set: { a: '1' } });
    const answer = await platform.request('/config/forged/releases', { method: 'POST', headers, body });
    expect(answer.body).toMatchObject({ status: 403, code: 'forbidden' });
  });

  it('serves pages with a policy that allows only their own scripts', async () => {
    const page = await fetch(`${platform.url}/api/docs`);
    expect(await page.text()).toContain('swagger-ui');
    expect(page.headers.get('content-security-policy')).toContain("default-src 'none';script-src 'self';");
    expect((await platform.request('/overview')).headers.get('cache-control')).toBe('no-store');
  });

  it('keeps a login across a restart, until the password is reset', async () => {
    const headers = await platform.logIn();
    const { password } = platform;
    await platform.restart();
    expect(platform.process.output).not.toContain(password);
    expect((await platform.request('/auth/me', { headers })).status).toBe(200);

    const { connectString: connect, dataDir } = platform;
    const reset = await resetAdminPassword({ connect, dataDir, connectTimeoutMs: 10_000, log: () => undefined });
    platform.password = reset.password;
    expect((await platform.request('/auth/me', { headers })).status).toBe(401);
    const body = JSON.stringify({ username: 'admin', password });
    expect((await platform.request('/auth/login', { method: 'POST', headers: json, body })).status).toBe(401);
    await platform.logIn();
    expect(await platform.get('/audit?action=auth.password-reset')).toHaveLength(1);
  });

  it('stops answering wrong passwords after ten', async () => {
    await platform.restart();
    const body = JSON.stringify({ username: 'admin', password: 'mistyped' });
    // The address is the socket's, whatever a header claims.
    const attempt = (_, n: number) =>
      platform.request('/auth/login', {
        method: 'POST',
        headers: { ...json, 'x-forwarded-for': `192.0.2.${n}` },
        body,
      });
    const statuses = (await Promise.all(Array.from({ length: 12 }, attempt))).map(({ status }) => status);
    expect(statuses.sort()).toEqual([...Array(10).fill(401), 429, 429]);
  });
});
