import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Client, connect, digestCredential, ensurePath, parentPath, Permission } from '@quorate/client';
import { encodeOverride, overridePath, Quorate } from '@quorate/sdk';
import { quorate, quorateJson, startQuorate } from '../support/cli';
import { built, tempDir } from '../support/files';
import { freePort } from '../support/ports';
import { type Child, startProcess } from '../support/processes';
import { startQuorumServer } from '../support/server';
import type { TestServer } from '../support/test-server';
import { waitUntil } from '../support/wait';

const scratch = tempDir('registry-commands');
const children: Child[] = [];
let server: TestServer;
let client: Client;
let env: Record<string, string>;

beforeAll(async () => {
  server = await startQuorumServer();
  client = await connect(server.connectString, { auth: [digestCredential('ann', 'pw')], renewSession: true });
  env = { QUORATE_CONNECT: server.connectString };
});
afterEach(() => Promise.all(children.splice(0).map((child) => child.kill())));
afterAll(async () => {
  await client.close();
  await server.stop();
  scratch.remove();
});

const cli = (...args: string[]) => quorate(args, { env });
const start = (...args: string[]) => children[children.push(startQuorate(args, { env })) - 1];
const instancesOf = (service: string) => quorateJson(['services', service], { env });
const isListed = async (service: string) => (await client.exists(`/services/${service}/one`)) !== null;
const runArgs = (service: string, ...rest: string[]) => [
  ...['run', '--service', service, '--port', '8080', '--address', '127.0.0.1', '--id', 'one', '--linger', '0'],
  ...rest,
];
const node = (script: string) => ['--', process.execPath, '--input-type=module', '--eval', script];
const ONLY_ANN = [{ perms: Permission.All, scheme: 'auth', id: '' }];

/** On the signal, it prints whether its instance is listed at that moment. */
const reporter = (service: string, signal: string, then = '') =>
  node(`
    const { connect } = await import(${JSON.stringify(built('client.js'))});
    const client = await connect(process.env.QUORATE_CONNECT);
    process.on('${signal}', async () => {
      console.log('listed', (await client.exists('/services/${service}/one')) !== null);
      ${then}
    });
    console.log('ready');`);

const ready = (child: Child) => Promise.all([/^ready/m, /Registered/].map((pattern) => child.waitForOutput(pattern)));

describe('quorate run', () => {
  test('lists a program while it runs, and gives it the input, the output, its arguments and the exit code', async () => {
    const script = 'read line; echo "$line $1 $2"; exit 7';
    const flags = ['--zone', 'east', '--secure', '-m', 'a=b=c', '-m', 'név=é'];
    const child = start(...runArgs('plain', ...flags, 'sh', '-c', script, 'sh', '--version', '$HOME *'));
    await child.waitForOutput(/Registered plain at 127.0.0.1:8080, as one/);
    expect(await instancesOf('plain')).toMatchObject([
      { id: 'one', port: 8080, secure: true, status: 'up', metadata: { zone: 'east', a: 'b=c', név: 'é' } },
    ]);
    child.write('hello\n');
    expect(await child.exited).toMatchObject({ code: 7, stdout: 'hello --version $HOME *\n' });
    expect(await isListed('plain')).toBe(false);
  });

  test.each(['SIGTERM', 'SIGINT'] as const)(
    'deregisters before it passes on a %s to its whole group',
    async (signal) => {
      const args = runArgs(signal, ...reporter(signal, signal, 'process.exit(3)'));
      const child = startProcess('setsid', [process.execPath, built('cli.js'), ...args], { env });
      children.push(child);
      await ready(child);
      process.kill(-child.pid!, signal);
      expect(await child.exited).toMatchObject({ code: 3, stdout: 'ready\nlisted false\n' });
    },
  );

  test.each(['SIGHUP', 'SIGUSR1'] as const)('passes on %s, and stays registered', async (signal) => {
    const child = start(...runArgs(signal, ...reporter(signal, signal)));
    await ready(child);
    child.signal(signal);
    await child.waitForOutput(/listed true/);
    expect(child.stderr).not.toContain('Debugger');
  });

  // The output closes, and `exited` resolves, only when the shell's own child has gone too.
  test.each([
    ['SIGTERM', { code: 143 }],
    ['SIGKILL', { signal: 'SIGKILL' }],
  ] as const)("leaves none of a script's processes behind after %s", async (signal, exit) => {
    const child = start(...runArgs(`script-${signal}`, 'sh', '-c', 'sleep 600 & echo ready; wait'));
    await ready(child);
    expect(await child.stop(signal)).toMatchObject(exit);
  });

  test('with --wait-for-port, registers only once the program listens', async () => {
    const port = `${await freePort()}`;
    const script = `
      const { createServer } = await import('node:net');
      process.stdin.once('data', () => createServer().listen(${port}, '127.0.0.1'));
      console.log('ready');`;
    const child = start(...runArgs('slow', '--port', port, '--wait-for-port', ...node(script)));
    await child.waitForOutput(/^ready/m);
    expect((await cli('services', 'slow')).code).toBe(2);
    child.write('listen\n');
    await waitUntil('it is listed', () => isListed('slow'));
  });

  test('ends with a program that never listens', async () => {
    const args = runArgs('never', '--port', `${await freePort()}`, '--wait-for-port', 'sh', '-c', 'exit 9');
    expect((await cli(...args)).code).toBe(9);
  });

  test('keeps the program running through a lost session, registers again, and stops in an outage', async () => {
    const child = start(...runArgs('lasting', '--session-timeout', '1000', 'sh', '-c', 'echo ready; exec sleep 600'));
    await ready(child);
    child.signal('SIGSTOP');
    await waitUntil('its session expires', async () => !(await isListed('lasting')));
    child.signal('SIGCONT');
    await waitUntil('it is back', () => isListed('lasting'));
    await server.halt();
    const exit = await child.stop().finally(() => server.resume());
    expect(exit.code).toBe(143);
    await client.connected();
  });

  describe('tells its own failures from those of the program', () => {
    const notExecutable = join(scratch.path, 'text');
    beforeAll(async () => {
      writeFileSync(notExecutable, '');
      await ensurePath(client, '/services');
      await client.create('/services/closed', '', { acl: ONLY_ANN });
    });
    afterAll(() => client.delete('/services/closed'));

    test.concurrent.each(
      [
        [runArgs('a', 'no-such-program'), 127, 'no-such-program was not found'],
        [runArgs('a', notExecutable), 126, 'cannot be run (EACCES)'],
        [runArgs('a/b', 'echo', 'ran'), 125, 'Invalid service name'],
        [runArgs('a', '--address', 'http://host', 'echo', 'ran'), 125, 'without a scheme'],
        [runArgs('a', '-m', 'novalue', 'echo', 'ran'), 125, 'key=value'],
        [['run', '--service', 'a', 'echo', 'ran'], 125, '--port'],
        [runArgs('closed', 'sleep', '600'), 125, 'Cannot register closed'],
      ].map(([args, code, message]) => ({ args, code, message })),
    )('$code: $message', async ({ args, code, message }) => {
      const exit = await cli(...args);
      expect(exit).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(/^quorate: .*\n$/) });
      expect(exit.stderr).toContain(message);
    });

    test.concurrent('no ensemble', async () => {
      const absent = ['--connect', `127.0.0.1:${await freePort()}`, '--connect-timeout', '1'];
      expect(await cli(...runArgs('a', ...absent, 'echo', 'ran'))).toMatchObject({ code: 125, stdout: '' });
    });
  });
});

describe('quorate services', () => {
  let sdk: Quorate;
  beforeAll(async () => void (sdk = await Quorate.connect({ connect: server.connectString, cacheDir: false })));
  afterAll(() => sdk.close());

  async function drain(service: string, id: string, reason: string): Promise<void> {
    await ensurePath(client, parentPath(overridePath(service, id)));
    const override = { drained: true, weight: null, reason, by: 'ann', at: 0 };
    await client.create(overridePath(service, id), encodeOverride(override));
  }

  test('lists services and instances, and a bad registration hides no other', async () => {
    await sdk.register({ service: 'orders', id: 'b', address: '::1', port: 2, metadata: { note: '\x1b[2J' } });
    await sdk.register({ service: 'orders', id: 'a', address: '127.0.0.1', port: 1 });
    await drain('orders', 'a', 'disk swap');
    await client.create('/services/orders/broken', '{');

    const [all, json, one] = await Promise.all([
      cli('services'),
      quorateJson(['services'], { env }),
      cli('services', 'orders'),
    ]);
    expect(all.stdout).toMatch(/^orders +1 +0 +0 +1 +1 registration cannot be read$/m);
    const counts = { up: 1, suspect: 0, unhealthy: 0, draining: 1, unreadable: 1 };
    expect(json).toContainEqual({ name: 'orders', ...counts, flavours: ['spring'] });
    expect(one.stdout.split('\n').map((line) => line.split(/ {2,}/))).toEqual([
      ['ID', 'ADDRESS', 'STATUS', 'WEIGHT', 'METADATA', 'REASON'],
      ['a', '127.0.0.1:1', 'draining', '1', '-', 'disk swap'],
      ['b', '[::1]:2', 'up', '1', 'note=\\u001b[2J', '-'],
      [''],
    ]);
    expect(one).toMatchObject({ code: 0, stderr: expect.stringContaining('Left out /services/orders/broken') });
  });

  test('tells a service that is missing from one that is hidden, and from a bad name', async () => {
    await client.create('/services/hidden', '', { acl: ONLY_ANN });
    const exits = await Promise.all(['missing', 'hidden', 'a/b'].map((name) => cli('services', name)));
    expect(exits.map(({ code }) => code)).toEqual([2, 4, 1]);
    expect(await quorateJson(['services', 'hidden', '--credential', 'ann:pw'], { env })).toEqual([]);
    await client.delete('/services/hidden');
  });

  test('watches an instance join, crash and expire, and goes on after an outage', async () => {
    await sdk.register({ service: 'watched', id: 'old', address: '127.0.0.1', port: 1 });
    const [watcher, plain] = [start('services', 'watched', '--watch', '--json'), start('services', '--watch')];
    await Promise.all([watcher, plain].map((child) => child.waitForOutput(/Watching/)));
    const program = start(...runArgs('watched', '--session-timeout', '2000', 'sleep', '600'));
    await watcher.waitForOutput(/"joined"/);
    await program.kill();
    await watcher.waitForOutput(/"left"/);
    await plain.waitForOutput(/^\S+Z {2}changed {2}watched {2}one {2}127.0.0.1:8080 {2}suspect .* was closed$/m);

    await server.halt();
    await watcher.waitForOutput(/The connection is lost/).finally(() => server.resume());
    await drain('watched', 'old', 'later');
    await watcher.waitForOutput(/"draining"/);
    const { code, stdout } = await watcher.stop('SIGINT');
    expect(code).toBe(0);
    expect(JSON.parse(`[${stdout.trim().replaceAll('\n', ',')}]`)).toMatchObject([
      { type: 'present', id: 'old', status: 'up' },
      { type: 'joined', id: 'one', status: 'up' },
      { type: 'changed', id: 'one', status: 'suspect', cause: 'socket-lost' },
      { type: 'left', id: 'one', status: 'suspect' },
      { type: 'changed', id: 'old', status: 'draining', reason: 'later' },
    ]);
  });
});
