// Writes releases/VERSION. A restore in the middle puts the first half into a snapshot, and the second into a log.
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect, digestIdentity, OPEN_ACL, Permission } from '@quorate/client';
import { quorateJson } from '../../support/cli';
import { tempDir } from '../../support/files';
import { type Platform, startPlatform } from '../../support/platform';
import { waitUntil } from '../../support/wait';
import { dumpStoredZnodes, type Expected, Fixture, withTreeOf } from './fixture';

const SECRET = 'the second pässword';
const PATHS = [
  ...['/config', '/config/application', '/config/orders', '/config/orders/releases', '/config/orders,prod/effective'],
  ...[1, 2, 3].map((revision) => `/config/orders/releases/${revision}`),
  ...['/drafts/orders', '/schemas/orders', '/webhooks', '/users/editor-1', '/credentials', '/audit', '/timeline'],
  ...['/services/database/instances', '/services/database/overrides'],
];

const release = (platform: Platform, context: string, body: object) =>
  platform.change('POST', `/config/${context}/releases`, body);

async function writeZnodes(platform: Platform, root: string): Promise<void> {
  const client = await connect(platform.connectString);
  const acl = [...OPEN_ACL, { perms: Permission.Read, ...digestIdentity('reader', 'secret') }];
  await client.create(root, Buffer.from([0, 1, 254, 255]), { acl });
  await client.create(`${root}/item-`, 'numbered', { sequential: true });
  await client.create(`${root}/container`, '', { container: true });
  await client.multi([
    { type: 'create', path: `${root}/container/größe` },
    { type: 'create', path: `${root}/gone` },
    { type: 'setData', path: `${root}/container`, data: 'edited' },
  ]);
  await client.delete(`${root}/gone`);
  await client.setAcl(`${root}/container`, acl);
  await client.close();
}

async function writeFirstHalf(platform: Platform) {
  const editor = await platform.addUser('editor-1', [{ role: 'editor', app: 'orders' }]);
  const credential = await platform.issueCredential('orders');
  await release(platform, 'application', { baseRevision: 0, set: { region: 'eu' } });
  const set = { greeting: 'Grüß dich 👋', 'db.pool.size': '10', 'db.password': 'the first password', empty: '' };
  await release(platform, 'orders', { baseRevision: 0, set, secret: { 'db.password': true }, comment: 'The first' });
  await platform.change('POST', '/services/database/instances', { id: 'main', address: '127.0.0.1', port: 5432 });
  await writeZnodes(platform, '/in-snapshot');
  return { logins: [{ username: 'admin', password: platform.password }, editor], credential };
}

async function writeSecondHalf(platform: Platform): Promise<string> {
  await release(platform, 'orders', { baseRevision: 1, set: { 'db.password': SECRET }, remove: ['empty'] });
  await release(platform, 'orders', { baseRevision: 2, set: { 'db.pool.size': '20' } });
  await release(platform, 'orders,prod', { baseRevision: 0, set: { 'db.pool.size': '50' } });
  await platform.change('PUT', '/schemas/orders', { schema: { type: 'object', required: ['greeting'] } });
  await platform.change('PATCH', '/drafts/orders', { baseRevision: 3, edits: [{ key: 'greeting', value: 'Hi' }] });
  // For an app without releases, so it is never called.
  await platform.change('POST', '/webhooks', { url: 'http://127.0.0.1:9/hook', app: 'idle' });
  await platform.change('PATCH', '/services/database/overrides/main', { weight: 5, reason: 'A larger machine' });
  await writeZnodes(platform, '/in-log');
  const { secret } = await platform.change('POST', '/tokens', { name: 'ci', owner: 'editor-1', expiresInDays: null });
  await waitUntil('the database has it all', async () => {
    const [[newest], events] = await Promise.all([platform.get('/audit'), platform.get('/timeline')]);
    return newest.action.startsWith('token') && events.length > 0;
  });
  return secret;
}

const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
const fixture = new Fixture(version);
if (existsSync(fixture.pathOf('data'))) {
  throw new Error(`${dirname(fixture.pathOf('data'))} exists. If ${version} has not been released, delete it first.`);
}

const scratch = tempDir('fixture');
const [dataDir, halfway, backup] = ['data', 'halfway.backup', 'tree.backup'].map((name) => join(scratch.path, name));
const platform = await startPlatform({ dataDir });
const backUp = (file: string) =>
  withTreeOf(dataDir, (_, address) => quorateJson(['backup', file, '--data-dir', dataDir, '--connect', address]));
try {
  const access = await writeFirstHalf(platform);
  await platform.kill('SIGTERM');
  await backUp(halfway);
  rmSync(join(dataDir, 'tree/quorate'), { recursive: true });
  await quorateJson(['restore', halfway, '--data-dir', dataDir]);
  await platform.start();
  const token = await writeSecondHalf(platform);
  const answers = Object.fromEntries(await Promise.all(PATHS.map(async (path) => [path, await platform.get(path)])));
  await platform.kill('SIGTERM');
  await backUp(backup);
  const tree = await withTreeOf(dataDir, dumpStoredZnodes);

  const expected: Expected = { ...access, token, secret: SECRET, answers, tree };
  mkdirSync(fixture.pathOf('data'), { recursive: true });
  cpSync(dataDir, fixture.pathOf('data'), { recursive: true, filter: (path) => !/-(wal|shm)$/.test(path) });
  cpSync(backup, fixture.pathOf('tree.backup'));
  writeFileSync(fixture.pathOf('expected.json'), `${JSON.stringify(expected, null, 2)}\n`);
  console.log(`Wrote ${dirname(fixture.pathOf('data'))}`);
} finally {
  await platform.stop();
  scratch.remove();
}
