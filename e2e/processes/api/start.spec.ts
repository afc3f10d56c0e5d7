import { chmodSync, copyFileSync, cpSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect } from '@quorate/client';
import { built, type TempDir, tempDir } from '../../support/files';
import { Platform, startPlatform, startQuorate } from '../../support/platform';
import { freePort } from '../../support/ports';
import { run } from '../../support/processes';
import { startQuorumServer } from '../../support/server';

let running: Platform;
let directory: TempDir;

beforeAll(async () => {
  running = await startPlatform();
  await running.publish('orders', { baseRevision: 0, set: { a: '1' } });
});
afterAll(() => running?.stop());

beforeEach(() => void (directory = tempDir('start')));
afterEach(() => directory.remove());

/** The one line with which `quorate start` gives up. */
async function refusal(args: string[], env: Record<string, string> = {}): Promise<string> {
  const defaults = { QUORATE_DATA_DIR: directory.path, QUORATE_HTTP_PORT: '0' };
  const port: Record<string, string> = args.includes('--connect') ? {} : { QUORATE_PORT: '0' };
  const { code, stdout, stderr } = await startQuorate(['start', ...args], { ...defaults, ...port, ...env }).exited;
  expect({ code, stdout, stderr }).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(/^quorate: .+\n$/) });
  return stderr;
}

const portOf = (address: string) => address.split(':').at(-1)!;

describe('quorate start names the cause and the cure of', () => {
  it('a taken client port', async () => {
    const port = portOf(running.connectString);
    expect(await refusal(['--port', port])).toMatch(new RegExp(`${port} is already in use.*choose another`));
  });

  it('a taken HTTP port, and still shows the first password afterwards', async () => {
    expect(await refusal(['--http-port', portOf(running.url)])).toMatch(/port is taken.*--http-port/);
    const platform = await startPlatform({ dataDir: directory.path });
    await expect(platform.logIn().finally(() => platform.stop())).resolves.toHaveProperty('cookie');
  });

  it('a data directory that is in use', async () => {
    expect(await refusal(['--data-dir', running.dataDir])).toMatch(/in use|locked/);
    expect((await running.get('/config/orders')).values).toEqual({ a: '1' });
  });

  it('a data directory that is a file', async () => {
    writeFileSync(join(directory.path, 'file'), '');
    expect(await refusal(['--data-dir', join(directory.path, 'file')])).toMatch(/it is a file.*--data-dir/);
  });

  it('a data directory that it may not read', async () => {
    const inDirectory = (name: string) => join(directory.path, name);
    mkdirSync(inDirectory('closed'), { mode: 0 });
    // Root may read anything. So under root the command runs as nobody, from a copy that nobody can reach.
    const dropRoot = 'data:text/javascript,if (process.getuid() === 0) process.setuid(65534)';
    for (const name of ['cli.js', 'chunks']) cpSync(built(name), inDirectory(name), { recursive: true });
    writeFileSync(inDirectory('package.json'), '{"type": "module"}');
    chmodSync(directory.path, 0o755);
    const args = ['start', '--data-dir', inDirectory('closed'), '--port', '0', '--http-port', '0'];
    const { code, stderr } = await run(process.execPath, ['--import', dropRoot, inDirectory('cli.js'), ...args]);
    chmodSync(inDirectory('closed'), 0o700);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^quorate: .*permission denied.*--data-dir\.\n$/)]);
  });

  it('an ensemble that does not answer', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    expect(await refusal(['--connect', address, '--connect-timeout', '1'])).toMatch(`Cannot reach ${address}`);
  });

  it('a platform key that the ensemble was not set up with', async () => {
    expect(await refusal(['--connect', running.connectString])).toMatch(/another platform key.*--key-file/);
  });

  it.each([
    ['platform.key', /is not a platform key/],
    ['quorate.db', /quorate\.db \(.*not a database/],
  ])('a damaged %s, which it leaves as it is', async (file, message) => {
    writeFileSync(join(directory.path, file), 'damaged '.repeat(100));
    expect(await refusal([])).toMatch(message);
    expect(readFileSync(join(directory.path, file), 'utf8')).toBe('damaged '.repeat(100));
  });

  it.each([
    [['--port', '70000'], {}, /--port.*from 0 to 65535/],
    [[], { QUORATE_HTTP_PORT: 'http' }, /QUORATE_HTTP_PORT.*whole number/],
    [[], { QUORATE_HOST: '' }, /QUORATE_HOST.*empty/],
    [[], { QUORATE_ADOPT_DATABASE: 'no' }, /true or false/],
    [['--datadir', 'x'], {}, /unknown option.*Did you mean --data-dir/],
    [['--connect', 'a:1', '--port', '1'], {}, /cannot be used with/],
    [['--connect', 'zk://a:1'], {}, /takes no scheme/],
    [['--trusted-networks', '10.0.0/8'], {}, /"10.0.0\/8" is not a network/],
    [['--database', 'mysql://me:hunter2@db/q'], {}, /^(?!.*hunter2).*--database must be/],
  ])('%j %j', async (args, env, message) => {
    expect(await refusal(args, env)).toMatch(message);
  });
});

describe('quorate start', () => {
  it('refuses another database than that of the outbox, until it is told to adopt it', async () => {
    const first = await startPlatform();
    try {
      copyFileSync(join(first.dataDir, 'platform.key'), join(directory.path, 'platform.key'));
      expect(await refusal(['--connect', first.connectString])).toMatch(/another database.*--adopt-database/);
      const second = await startPlatform({
        connect: first.connectString,
        dataDir: directory.path,
        args: ['--adopt-database'],
      });
      await first.publish('orders', { baseRevision: 0, set: { a: '1' } });
      expect(await second.get('/audit').finally(() => second.stop())).toMatchObject([{ target: 'orders' }]);
      expect(existsSync(join(directory.path, 'admin-password'))).toBe(false);
    } finally {
      await first.stop();
    }
  });

  it("keeps each ensemble's releases apart, and the password, when one data directory serves two", async () => {
    const server = await startQuorumServer();
    const embedded = new Platform({ dataDir: directory.path });
    const connected = new Platform({ dataDir: directory.path, connect: server.connectString });
    try {
      for (const [platform, key] of [
        [embedded, 'first'],
        [connected, 'second'],
      ] as const) {
        await platform.start();
        await platform.publish('orders', { baseRevision: 0, set: { [key]: '1' } });
        expect(await platform.get('/config/orders/releases')).toMatchObject([{ summary: `Added ${key}` }]);
        await platform.kill('SIGTERM');
      }
      expect(connected.password).toBe(embedded.password);
      await embedded.start();
      expect(await embedded.get('/config/orders/releases/1')).toMatchObject({ summary: 'Added first' });
      expect(await embedded.get('/audit')).toHaveLength(2);
    } finally {
      await Promise.all([embedded.stop(), connected.stop(), server.stop()]);
    }
  });

  it('gives up on a release that a server with a lower frame limit keeps dropping', async () => {
    const server = await startQuorumServer({ maxFrameBytes: 4000 });
    const platform = new Platform({ connect: server.connectString });
    try {
      await platform.start();
      expect((await platform.publish('orders', { baseRevision: 0, set: { a: 'x'.repeat(5000) } })).status).toBe(504);
      expect((await platform.publish('orders', { baseRevision: 0, set: { a: 'x' } })).status).toBe(201);
    } finally {
      await Promise.all([platform.stop(), server.stop()]);
    }
  });

  it('shares no password, key or login with another platform, and has no token unless given one', async () => {
    const other = await startPlatform({ env: { QUORATE_ADMIN_TOKEN: '' } });
    try {
      const [ownKey, otherKey] = [running, other].map(({ dataDir }) => readFileSync(join(dataDir, 'platform.key')));
      expect(otherKey).not.toEqual(ownKey);
      await expect(other.logIn('admin', running.password)).rejects.toThrow('401');
      const [name] = (await other.logIn()).cookie.split('=');
      const [, secret] = (await running.logIn()).cookie.split('=');
      for (const headers of [{ cookie: `${name}=${secret}` }, { authorization: 'Bearer undefined' }] as Record<
        string,
        string
      >[]) {
        expect((await other.as(headers).send('GET', '/auth/me')).status).toBe(401);
      }
    } finally {
      await other.stop();
    }
  });

  it('serves a hundred clients from one address', async () => {
    const clients = await Promise.all(Array.from({ length: 100 }, () => connect(running.connectString)));
    expect((await running.request('/sessions')).headers.get('x-total-count')).toBe('101');
    await Promise.all(clients.map((client) => client.close()));
  });

  it('runs a member with TTL nodes, whose root only trusted clients may use', async () => {
    const client = await connect(running.connectString);
    try {
      await client.create('/lease', '', { ttlMs: 60_000 });
      await client.delete('/lease');
      await running.restart(['--trusted-networks', 'none']);
      await client.connected();
      await expect(client.create('/lease')).rejects.toMatchObject({ code: 'NoAuth' });
      await expect(client.delete('/services')).rejects.toMatchObject({ code: 'NoAuth' });
    } finally {
      await client.close();
    }
  });

  it.each(['SIGTERM', 'SIGINT'] as const)('stops cleanly on %s, with an event stream open', async (signal) => {
    const stream = await running.follow();
    expect(await running.kill(signal)).toBe(0);
    await stream.ended;
    expect(JSON.parse(running.process.stderr)).toMatchObject({ level: 'info', msg: `Stopping on ${signal}.` });
    await running.start();
    expect((await running.get('/config/orders')).values).toEqual({ a: '1' });
  });
});

describe('the command line', () => {
  it.each(['start', 'ensemble'])('has a variable for every flag of %s', async (command) => {
    const help = (await startQuorate([command, '--help']).exited).stdout.replace(/\s+/g, ' ');
    const flags = [...help.matchAll(/ --([a-z-]+) [<[]/g)].map(([, name]) => name.toUpperCase().replaceAll('-', '_'));
    expect(flags).toContain('DATA_DIR');
    for (const flag of flags) expect(help).toContain(`env: QUORATE_${flag})`);
  });

  it('refuses an older Node, and names the one that it needs', async () => {
    const older = "data:text/javascript,Object.defineProperty(process.versions,'node',{value:'24.1.0'})";
    expect(await run(process.execPath, ['--import', older, built('cli.js'), '--version'])).toMatchObject({
      code: 1,
      stderr: 'quorate: This is Node.js 24.1.0. Quorate needs Node.js 26 or later.\n',
    });
  });

  it('loads nothing of the API for quorate server', async () => {
    const { stderr } = await run(process.execPath, [built('cli.js'), 'server', join(directory.path, 'absent.cfg')], {
      env: { NODE_DEBUG: 'esm' },
    });
    expect(stderr).toMatch(/chunks\/server-/);
    expect(stderr).not.toMatch(/api\.js/);
  });
});
