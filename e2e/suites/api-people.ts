import { readTree } from '@quorate/client';
import { Identity, IssuedToken, User } from '@quorate/contract';
import type { Platform } from '../support/platform';
import { waitUntil } from '../support/wait';

const idsOf = ({ body }: { body: { id: string }[] }) => body.map(({ id }) => id);

/** Users, roles and tokens. */
export function describePeople(stage: { platform: Platform }): void {
  const logIn = (username: string, password: string) =>
    stage.platform.as({}).send('POST', '/auth/login', { username, password });
  const rowsOf = async (target: string) => stage.platform.get(`/audit?target=${encodeURIComponent(target)}&order=asc`);

  it('logs a user in however the name and the password were typed, and audits each step', async () => {
    const { platform } = stage;
    const created = await platform.change('POST', '/users', {
      username: ' Éditeur-1 ',
      password: 'correct horse café',
      grants: [{ role: 'editor', app: 'orders' }],
    });
    expect(User.parse(created)).toMatchObject({ username: 'éditeur-1', source: 'local', hasPassword: true });
    const typed = ['ÉDITEUR-1\t'.normalize('NFD'), ' correct horse café\n'.normalize('NFD')] as const;
    expect(Identity.parse((await logIn(...typed)).body)).toMatchObject({
      username: 'éditeur-1',
      grants: [{ role: 'editor', app: 'orders', profile: null }],
      permissions: ['services:read', 'config:read', 'audit:read', 'services:write', 'config:publish'],
    });
    const [wrong, unknown] = await Promise.all([logIn('éditeur-1', 'wrong'), logIn('my-password-by-mistake', 'x')]);
    expect([wrong.status, unknown.body]).toEqual([401, wrong.body]);
    expect(await rowsOf('éditeur-1')).toMatchObject([
      { action: 'user.create', actor: 'admin-token' },
      { action: 'auth.login', actor: 'éditeur-1', clientAddress: '127.0.0.1' },
      { action: 'auth.login-failed', actor: null, summary: 'Wrong password' },
    ]);
    expect(await platform.get('/audit?q=by-mistake')).toEqual([]);
    expect(await rowsOf('(unknown user)')).toHaveLength(1);
  });

  it.each([
    ['username', { username: 'two words', grants: [] }],
    ['username', { username: '../admin', grants: [] }],
    ['password', { username: 'a', password: 'short       ', grants: [] }],
    ['grants.0.role', { username: 'a', grants: [{ role: 'root' }] }],
    ['grants.0.app', { username: 'a', grants: [{ role: 'viewer', app: '*' }] }],
    ['grants.0.app', { username: 'a', grants: [{ role: 'viewer', app: '' }] }],
    ['grants.0.ap', { username: 'a', grants: [{ role: 'admin', ap: 'orders' }] }],
  ])('names %s in %j', async (field, user) => {
    expect((await stage.platform.send('POST', '/users', user)).body).toMatchObject({
      status: 400,
      errors: [{ field }],
    });
  });

  it('keeps an admin, refuses a taken name, and refuses a change from a stale page', async () => {
    const { platform } = stage;
    const self = await platform.addCaller('admin-1', [{ role: 'admin' }]);
    await platform.change('PATCH', '/users/admin-1', { grants: [{ role: 'admin' }, { role: 'viewer' }], version: 0 });
    for (const answer of await Promise.all([
      self.send('DELETE', '/users/admin-1'),
      self.send('PATCH', '/users/admin-1', { disabled: true }),
      self.send('PATCH', '/users/admin-1', { grants: [] }),
      self.send('DELETE', '/users/admin'),
      self.send('PATCH', '/users/admin', { grants: [] }),
      self.send('POST', '/users', { username: 'ADMIN', grants: [] }),
      self.send('POST', '/users', { username: 'admin-token', grants: [] }),
      platform.send('PATCH', '/users/admin-1', { grants: [], version: 0 }),
    ])) {
      expect(answer.body).toMatchObject({ status: 409 });
    }
  });

  it('applies a change of roles to open logins, and ends them with a new password', async () => {
    const { platform } = stage;
    const { username, password } = await platform.addUser('editor-2', [{ role: 'editor' }]);
    const [first, second] = (await Promise.all([1, 2].map(() => platform.logIn(username, password)))).map((headers) =>
      platform.as(headers),
    );
    const stream = await platform.follow(second.headers);
    await platform.change('PATCH', `/users/${username}`, { grants: [{ role: 'viewer' }] });
    expect((await first.send('PUT', '/services/orders/check', { kind: 'tcp' })).status).toBe(403);
    const [{ id }] = await platform.get(`/audit?target=${username}&action=user.change`);
    expect((await platform.get(`/audit/${id}`)).changes).toEqual([
      { key: 'grants', before: 'editor', after: 'viewer' },
    ]);

    const change = { currentPassword: password, newPassword: 'another long password' };
    expect((await first.send('POST', '/auth/password', { ...change, currentPassword: 'no' })).status).toBe(400);
    const { headers } = await first.send('POST', '/auth/password', change);
    const renewed = platform.as({ cookie: headers.getSetCookie()[0].split(';')[0] });
    expect(headers.getSetCookie()[0]).toMatch(/; HttpOnly; SameSite=Strict$/);
    expect((await second.send('GET', '/auth/me')).status).toBe(401);
    await stream.ended;
    expect((await renewed.send('GET', '/auth/me')).status).toBe(200);

    await platform.change('PATCH', `/users/${username}`, { disabled: true });
    expect((await logIn(username, change.newPassword)).body.detail).toContain('disabled');
    await platform.change('PATCH', `/users/${username}`, { disabled: false });
    expect((await renewed.send('GET', '/auth/me')).status).toBe(401);
  });

  describe('a token', () => {
    const bearer = (secret: string) => stage.platform.as({ authorization: `Bearer ${secret}` });

    it('is stored hashed, acts for its owner within its own grants, and ends with its streams when revoked', async () => {
      const { platform } = stage;
      const user = await platform.addUser('editor-3', [{ role: 'editor' }]);
      const owner = platform.as(await platform.logIn(user.username, user.password));
      const request = { name: 'deploy', grants: [{ role: 'editor', app: 'tokens' }] };
      const { id, secret, expiresAt } = IssuedToken.parse((await owner.send('POST', '/tokens', request)).body);
      const token = bearer(secret);
      expect(expiresAt).not.toBeNull();
      expect((await token.send('PUT', '/services/tokens/check', { kind: 'tcp' })).status).toBe(200);
      expect((await token.send('PUT', '/services/other/check', { kind: 'tcp' })).status).toBe(403);
      expect(await rowsOf('tokens')).toMatchObject([{ actor: 'editor-3', token: 'deploy' }]);
      expect((await token.send('POST', '/tokens', { name: 'wider' })).status).toBe(403);
      expect((await owner.send('POST', '/tokens', { name: 'x', owner: 'admin' })).status).toBe(403);
      expect((await owner.send('POST', '/tokens', { name: 'x', grants: [{ role: 'admin' }] })).status).toBe(400);
      expect(idsOf(await owner.send('GET', '/tokens'))).toEqual([id]);
      const [others] = await platform.get('/tokens?owner=admin-1');
      expect((await owner.send('DELETE', `/tokens/${others.id}`)).status).toBe(404);

      const client = await platform.connectAsPlatform();
      const tree = await readTree(client, '/quorate').finally(() => client.close());
      const stored = [...tree].map(([path, { data }]) => path + data.toString()).join();
      expect(stored).toContain('deploy');
      for (const text of [secret, user.password, owner.headers.cookie.split('=')[1]])
        expect(stored).not.toContain(text);

      await platform.change('PATCH', '/users/editor-3', { grants: [{ role: 'viewer' }] });
      expect((await token.send('DELETE', '/services/tokens/check')).status).toBe(403);
      const stream = await platform.follow(token.headers);
      expect((await owner.send('DELETE', `/tokens/${id}`)).status).toBe(204);
      expect((await token.send('GET', '/auth/me')).status).toBe(401);
      await stream.ended;
    });

    it('expires, pauses with its owner, and does not come back with a new user of that name', async () => {
      const { platform } = stage;
      const brief = await platform.change('POST', '/tokens', { name: 'brief', expiresInDays: 1e-9 });
      expect((await bearer(brief.secret).send('GET', '/auth/me')).body.detail).toContain('expired');
      const robot = await platform.addCaller('robot-1', [{ role: 'viewer' }]);
      await platform.change('PATCH', '/users/robot-1', { disabled: true });
      expect((await robot.send('GET', '/auth/me')).status).toBe(401);
      await platform.change('DELETE', '/users/robot-1');
      await platform.change('POST', '/users', { username: 'robot-1', grants: [{ role: 'admin' }] });
      expect((await robot.send('GET', '/auth/me')).status).toBe(401);
      expect(await platform.get('/tokens?owner=robot-1')).toEqual([]);
    });
  });

  it('shows a role for one app and profile nothing of the others, in any list or stream', async () => {
    const { platform } = stage;
    const scoped = await platform.addCaller('editor-4', [{ role: 'editor', app: 'shop', profile: 'dev' }]);
    const stream = await platform.follow(scoped.headers);
    for (const context of ['hidden', 'shop,hidden', 'shop', 'shop,dev']) {
      await platform.publish(context, { baseRevision: 0, set: { a: '1' } });
    }
    for (const name of ['hidden', 'shop']) {
      await platform.change('POST', `/services/${name}/instances`, { id: 'i', address: `${name}.test`, port: 80 });
    }
    await waitUntil('the timeline is announced', () => stream.events.some(({ topic }) => topic === 'timeline'));
    stream.close();
    expect(stream.events).toContainEqual({ topic: 'services', names: ['shop'] });
    expect(JSON.stringify(stream.events)).not.toMatch(/hidden|ensemble|sessions/);

    for (const path of ['/services', '/instances', '/timeline', '/prometheus/targets', '/config', '/audit']) {
      const shown = JSON.stringify((await scoped.send('GET', path)).body);
      expect([path, shown.includes('shop'), shown.includes('hidden')]).toEqual([path, true, false]);
    }
    const audit = await scoped.send('GET', '/audit');
    expect(audit.body.map(({ target }: { target: string }) => target)).toEqual(['shop/i', 'shop,dev', 'shop']);
    expect((await scoped.send('GET', '/timeline/chart')).body.buckets.at(-1)).toMatchObject({
      instances: { total: 1 },
    });
    const [{ id }] = await rowsOf('hidden');
    const statusOf = async (method: string, path: string, body?: object) =>
      (await scoped.send(method, path, body)).status;
    expect(await statusOf('GET', `/audit/${id}`)).toBe(404);
    expect(await statusOf('GET', '/timeline?service=hidden')).toBe(403);
    expect(await statusOf('GET', '/config/shop,hidden')).toBe(403);
    expect(await statusOf('GET', '/config/shop')).toBe(200);
    // These reach every profile.
    expect(await statusOf('POST', '/config/shop/releases', { baseRevision: 1, set: { a: '2' } })).toBe(403);
    expect(await statusOf('DELETE', '/services/shop/instances/i')).toBe(403);
    expect(await statusOf('POST', '/config/shop,dev/releases', { baseRevision: 1, set: { a: '2' } })).toBe(201);
  });
}
