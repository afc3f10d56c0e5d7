import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { selfSigned } from '../../support/certificates';
import { quorate, quorateJson } from '../../support/cli';
import { tempDir } from '../../support/files';
import { startPlatform } from '../../support/platform';

const directory = tempDir('flags');
const scratch = (name: string) => join(directory.path, name);
const [own, other] = ['own', 'other'].map((name) => selfSigned(directory.path, name));
const env = { QUORATE_DATA_DIR: scratch('data'), QUORATE_HTTP_PORT: '0' };
const members = [1, 2, 3].map((id) => `server.${id}=127.0.0.1:${id}1:${id}2`);
writeFileSync(scratch('zoo.cfg'), [`dataDir=${scratch('member')}`, 'clientPort=1', ...members].join('\n'));
const asMember = ['--zoo-cfg', scratch('zoo.cfg'), '--my-id', '1'];

afterAll(() => directory.remove());

test('it serves HTTPS from one PEM file as Windows saves it, to those who trust the certificate', async () => {
  const pem = [own.cert, own.key].map((path) => readFileSync(path, 'utf8')).join('');
  writeFileSync(scratch('both.pem'), `\ufeff${pem.replaceAll('\n', '\r\n')}`);
  const platform = await startPlatform({ env: { QUORATE_HTTPS_CERT: scratch('both.pem') } });
  try {
    expect(platform.url).toMatch(/^https:/);
    expect(platform.process.stdout).toMatch(/Lock-out +not needed/);
    const caller = { env: { QUORATE_URL: platform.url, QUORATE_TOKEN: platform.token } };
    expect(await quorateJson(['config', 'list', '--https-ca', own.cert], caller)).toBeInstanceOf(Array);
    const { code, stderr } = await quorate(['config', 'list'], caller);
    expect([code, stderr]).toEqual([5, expect.stringContaining('--https-ca')]);
  } finally {
    await platform.stop();
  }
});

test.each([
  ['a key of another certificate', ['--https-cert', own.cert, '--https-key', other.key], /is not that of the first/],
  ['a certificate without a key', ['--https-cert', own.cert], /own\.crt holds no unencrypted private key/],
  ['a missing certificate', ['--https-cert', scratch('absent')], /absent does not exist/],
  ['half of the OIDC flags', ['--oidc-client-id', 'q'], /needs all of --oidc-issuer/],
])('it refuses %s', async (_, args, message) => {
  const { code, stderr } = await quorate(['start', '--port', '0', ...args], { env });
  expect([code, stderr]).toEqual([1, expect.stringMatching(message)]);
});

test('a member refuses to make a key or a database of its own', async () => {
  const withKey = [...asMember, '--key-file', scratch('shared.key')];
  expect((await quorate(['start', ...withKey], { env })).stderr).toMatch(/share one platform key.*key create/);
  await quorateJson(['key', 'create', ...withKey]);
  expect((await quorate(['start', ...withKey], { env })).stderr).toMatch(/share one database.*--database/);
});

test('the files in deploy/ set only variables that quorate start knows', async () => {
  const { stdout: help } = await quorate(['start', '--help']);
  const texts = readdirSync('deploy').map((name) => readFileSync(join('deploy', name), 'utf8'));
  const names = new Set(texts.join('\n').match(/QUORATE_[A-Z_]+/g));
  expect(names.size).toBeGreaterThan(5);
  expect(help.match(/QUORATE_[A-Z_]+/g)).toEqual(expect.arrayContaining([...names]));
});
