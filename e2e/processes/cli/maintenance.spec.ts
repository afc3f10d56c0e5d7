import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { quorate, quorateJson } from '../../support/cli';
import { tempDir } from '../../support/files';
import { type Platform, startPlatform } from '../../support/platform';
import { waitUntil } from '../../support/wait';

const directory = tempDir('maintenance');
const scratch = (name: string) => join(directory.path, name);
let platform: Platform;
let env: Record<string, string>;
let keyFile: string;

beforeAll(async () => {
  platform = await startPlatform();
  await platform.publish('orders', { baseRevision: 0, set: { a: '1' } });
  env = { QUORATE_DATA_DIR: platform.dataDir, QUORATE_PORT: platform.connectString.split(':')[1] };
  keyFile = join(platform.dataDir, 'platform.key');
});
afterAll(async () => {
  await platform?.stop();
  directory.remove();
});

const serves = () => waitUntil('the API serves', () => platform.get('/config/orders'));

describe('quorate reset-admin-password', () => {
  it('replaces the password of a running platform, and ends its logins', async () => {
    const headers = await platform.logIn();
    const { password } = await quorateJson(['reset-admin-password'], { env });
    await expect(platform.logIn()).rejects.toThrow('401');
    expect((await platform.request('/auth/me', { headers })).status).toBe(401);
    platform.password = password;
    await platform.logIn();
  });

  it('does so for a stopped one too', async () => {
    await platform.kill();
    platform.password = (await quorateJson(['reset-admin-password', '--data-dir', platform.dataDir])).password;
    await platform.start();
    await platform.logIn();
    expect(await platform.get('/audit?action=auth.password-reset')).toHaveLength(2);
  });
});

describe('quorate key', () => {
  it('creates a key for its owner alone, and never replaces one', async () => {
    const args = ['key', 'create', '--key-file', scratch('made.key')];
    const { fingerprint } = await quorateJson(args);
    expect(statSync(scratch('made.key')).mode & 0o777).toBe(0o600);
    expect((await quorate(args)).code).toBe(3);
    expect(await quorateJson([...args, '--if-missing'])).toMatchObject({ fingerprint, created: false });
  });

  it('reads a key that went through a Windows editor', async () => {
    writeFileSync(scratch('windows.key'), `\ufeff${readFileSync(keyFile, 'utf8').trim()}\r\n\r\n`);
    const { fingerprint } = await quorateJson(['key', 'show'], { env });
    expect(await quorateJson(['key', 'show', '--key-file', scratch('windows.key')])).toMatchObject({ fingerprint });
  });

  it('backs the key up, but not over another file', async () => {
    await quorateJson(['key', 'backup', scratch('copy.key')], { env });
    expect(readFileSync(scratch('copy.key'))).toEqual(readFileSync(keyFile));
    expect(statSync(scratch('copy.key')).mode & 0o777).toBe(0o600);
    writeFileSync(scratch('other'), 'mine');
    expect((await quorate(['key', 'backup', scratch('other')], { env })).code).toBe(3);
    expect(readFileSync(scratch('other'), 'utf8')).toBe('mine');
  });

  it('rotates under a running platform, which keeps its logins, while the former key stops working', async () => {
    const [headers, before] = [await platform.logIn(), readFileSync(keyFile)];
    const { fingerprint, formerKeyFile } = await quorateJson(['key', 'rotate'], { env });
    expect(await quorateJson(['key', 'show'], { env })).toMatchObject({ fingerprint });
    expect(readFileSync(formerKeyFile)).toEqual(before);
    await serves();
    expect((await platform.request('/auth/me', { headers })).status).toBe(200);
    expect((await platform.publish('orders', { baseRevision: 1, set: { a: '2' } })).status).toBe(201);
    const withFormer = await quorate(['reset-admin-password', '--key-file', formerKeyFile], { env });
    expect(withFormer).toMatchObject({ code: 1, stderr: expect.stringContaining('key') });
  });

  it('finishes a rotation that ended before the new key was in place', async () => {
    const newKeyFile = `${keyFile}.new`;
    const { fingerprint } = await quorateJson(['key', 'create', '--key-file', newKeyFile]);
    await quorateJson(['key', 'rotate', '--new-key-file', newKeyFile], { env });
    await platform.kill();
    expect(await quorateJson(['key', 'rotate'], { env })).toMatchObject({ fingerprint });
    expect(existsSync(newKeyFile)).toBe(false);
    await platform.start();
    expect((await serves()).values).toEqual({ a: '2' });
  });
});

describe('these commands refuse', () => {
  it.each(['reset-admin-password', 'key rotate', 'key show'])(
    '%s on a wrong directory, and make no key',
    async (line) => {
      const { code, stderr } = await quorate([...line.split(' '), '--data-dir', scratch('absent')]);
      expect([code, stderr]).toEqual([2, expect.stringMatching(/platform\.key does not exist.*--data-dir/)]);
      expect(existsSync(scratch('absent'))).toBe(false);
    },
  );

  it('to move the history of a running platform', async () => {
    const { code, stderr } = await quorate(['move-history', '--database', 'postgres://127.0.0.1:1/q'], { env });
    expect([code, stderr]).toEqual([3, expect.stringContaining('Stop it first')]);
  });
});
