import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Client, connect, digestIdentity } from '@quorate/client';
import { quorate, quorateJson, startQuorate } from '../support/cli';
import { built, tempDir } from '../support/files';
import { freePort } from '../support/ports';
import { run } from '../support/processes';
import { startQuorumServer } from '../support/server';
import type { TestServer } from '../support/test-server';
import { waitUntil } from '../support/wait';

const scratch = tempDir('cli');
let server: TestServer;
let client: Client;
let env: Record<string, string>;

beforeAll(async () => {
  server = await startQuorumServer();
  client = await connect(server.connectString);
  env = { QUORATE_CONNECT: server.connectString };
});
afterAll(async () => {
  await client.close();
  await server.stop();
  scratch.remove();
});

const cli = (...args: string[]) => quorate(args, { env });
const json = (...args: string[]) => quorateJson(args, { env });
const textOf = async (path: string) => (await client.getData(path)).data.toString();

test('create, set, get, ls, tree, stat and delete', async () => {
  expect((await cli('create', '-p', '/app/db/url', ' é ')).stdout).toBe('/app/db/url\n');
  expect((await cli('create', '-s', '/app/job-')).stdout).toBe('/app/job-0000000001\n');
  expect((await cli('get', '/app/db/url')).stdout).toBe(' é ');
  await quorate(['set', '/app/db', '--file', '-', '--if-version', '0'], { env, input: 'two\r\nlines\n' });
  expect(await textOf('/app/db')).toBe('two\r\nlines\n');
  expect((await cli('ls', '/app/')).stdout).toBe('db\njob-0000000001\n');
  expect((await cli('ls', '-l', '/app')).stdout).toMatch(/^11 +1 +1 +\d{4}-\S+ +0x0 +db$/m);
  expect((await cli('tree', '/app')).stdout).toBe('/app\n├── db\n│   └── url\n└── job-0000000001\n');
  expect((await json('tree', '/app', '-d', '1')).children).toEqual([
    { path: '/app/db' },
    { path: '/app/job-0000000001' },
  ]);
  expect(await json('stat', '/app/db')).toMatchObject({
    version: 1,
    numChildren: 1,
    czxid: expect.stringMatching(/^0x/),
  });
  expect(await json('delete', '-r', '/app')).toEqual({ path: '/app' });
  expect(await client.exists('/app')).toBeNull();
});

test('bytes that are not text pass through files and pipes unchanged', async () => {
  const bytes = Buffer.from(Array.from({ length: 300_000 }, (_, index) => index));
  const file = join(scratch.path, 'bytes');
  writeFileSync(file, bytes);
  await json('create', '/bytes', '--file', file);
  expect(await json('get', '/bytes')).toMatchObject({ encoding: 'base64', data: bytes.toString('base64') });
  const pipe = '"$0" "$1" get /bytes | cmp - "$2" && "$0" "$1" get /bytes | head -c 1';
  expect(await run('sh', ['-c', pipe, process.execPath, built('cli.js'), file], { env })).toMatchObject({
    code: 0,
    stderr: '',
  });
});

test('container and TTL nodes are reaped, and an ephemeral one lasts as long as the command', async () => {
  await Promise.all([json('create', '-c', '/container'), json('create', '-t', '1', '/ttl')]);
  await client.delete((await client.create('/container/child')).path);
  await waitUntil(
    'both are reaped',
    async () => !(await client.exists('/container')) && !(await client.exists('/ttl')),
  );

  const holder = startQuorate(['create', '-e', '/held'], { env });
  await holder.waitForOutput(/is ephemeral/);
  expect((await client.exists('/held'))!.ephemeralOwner).not.toBe(0n);
  expect((await holder.stop('SIGINT')).code).toBe(0);
  expect(await client.exists('/held')).toBeNull();
});

test('watch prints each change', async () => {
  const watcher = startQuorate(['watch', '-r', '-n', '3', '/watched', '--json'], { env });
  await watcher.waitForOutput(/Watching/);
  await Promise.all([client.create('/watched'), client.create('/watched/a'), client.setData('/watched/a', 'x')]);
  const { code, stdout } = await watcher.exited;
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { type: 'created', path: '/watched' },
    { type: 'created', path: '/watched/a' },
    { type: 'dataChanged', path: '/watched/a' },
  ]);
});

test('ACLs are set and shown, and a login opens them', async () => {
  const login = { env: { ...env, QUORATE_CREDENTIAL: 'ann:pass:word ' } };
  const ann = `digest:${digestIdentity('ann', 'pass:word ').id}:cdrwa`;
  await quorateJson(['create', '-p', '/guarded/private', 'x', '--acl', 'auth::cdrwa'], login);
  await quorateJson(['acl', '/guarded', `${ann},world:anyone:r`], login);
  expect((await quorate(['acl', '/guarded'], login)).stdout).toBe(`${ann}\nworld:anyone:r\n`);
  const [get, watch, tree] = await Promise.all([
    cli('get', '/guarded/private'),
    cli('watch', '/guarded/private'),
    cli('tree', '/guarded'),
  ]);
  expect([get.code, watch.code, tree.code]).toEqual([4, 4, 4]);
  expect(tree.stdout).toContain('private  [not allowed]');
});

describe('a failure is one line, and an exit code', () => {
  beforeAll(() => Promise.all([client.create('/taken', 'kept'), client.create('/taken/child')]));
  afterAll(async () => expect([await textOf('/taken'), await textOf('/taken/child')]).toEqual(['kept', '']));

  test.concurrent.each([
    [['stat', '/missing'], 2, 'does not exist'],
    [['delete', '-r', '/missing'], 2, 'does not exist'],
    [['create', '/taken'], 3, 'already exists'],
    [['delete', '/taken'], 3, 'has children'],
    [['set', '/taken', 'new', '--if-version', '7'], 3, 'has changed'],
    [['set', '/taken'], 1, 'Give the data'],
    [['set', '/taken', '-f', '/no/such/file'], 1, '/no/such/file does not exist'],
    [['delete', '-r', '/taken/'], 1, 'Invalid path'],
    [['delete', '-r', '/'], 1, 'cannot be deleted'],
    [['acl', '/taken', 'digest:ann:hunter2:cdrwa'], 1, 'not a password'],
    [['ls', '--credential', 'hunter2'], 1, 'user:password'],
    [['create', '-e', '-c', '/both'], 1, 'cannot be used with'],
  ])('%j', async (args, code, message) => {
    const exit = await cli(...args);
    expect(exit).toMatchObject({ code, stdout: '', stderr: expect.stringMatching(/^quorate: .*\n$/) });
    expect(exit.stderr).toContain(message);
    expect(exit.stderr).not.toContain('hunter2');
  });

  test('in JSON too', async () => {
    expect(JSON.parse((await cli('get', '/missing', '--json')).stderr)).toMatchObject({ error: 'NoNode' });
  });
});

test('status tells a server that serves from one that is not there', async () => {
  const absent = `127.0.0.1:${await freePort()}`;
  const [healthy, degraded, down, ls] = await Promise.all([
    cli('status'),
    cli('status', '--connect', `${server.connectString},${absent}`),
    cli('status', '--connect', absent),
    cli('ls', '--connect', absent, '--connect-timeout', '1'),
  ]);
  expect([healthy.code, degraded.code, down.code, ls.code]).toEqual([0, 7, 5, 5]);
  expect(healthy.stdout).toMatch(/standalone +1 +0x1/);
  expect(degraded.stdout).toContain('1 of 2 serving: degraded.');
});
