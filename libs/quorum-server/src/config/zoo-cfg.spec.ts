import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from '../testing/fixture';
import { resolveSettings } from './options';
import { readZooCfg } from './zoo-cfg';

const SERVERS = 'server.1=127.0.0.1:2888:3888\nserver.2=127.0.0.1:2889:3889\n';

/** `DIR` stands for the data directory. */
async function read(text: string, myid?: string | Buffer, encoding: BufferEncoding = 'utf8') {
  const directory = scratchDir();
  writeFileSync(join(directory, 'zoo.cfg'), text.replace('DIR', directory), encoding);
  if (myid !== undefined) writeFileSync(join(directory, 'myid'), myid);
  const { options, warnings } = await readZooCfg(join(directory, 'zoo.cfg'));
  return { ...resolveSettings(options), dataDir: options.dataDir.replace(directory, 'DIR'), log: null, warnings };
}

test("the sample file gets ZooKeeper's defaults, and a line for each key that means nothing here", async () => {
  const text =
    '# comment\ntickTime=2000\ninitLimit=10\nsyncLimit=5\ndataDir=DIR\nclientPort=2181\nautopurge.purgeInterval=1\n';
  expect(await read(text)).toMatchObject({
    dataDir: 'DIR',
    clientPort: 2181,
    clientPortAddress: '',
    minSessionTimeoutMs: 4000,
    maxSessionTimeoutMs: 40_000,
    maxClientCnxns: 60,
    warnings: ['initLimit', 'syncLimit', 'autopurge.purgeInterval'].map((key) => expect.stringContaining(key)),
  });
});

test('every form of a server line is read', async () => {
  const lines = [
    'server.1=localhost:1:2:participant;127.0.0.1:2181',
    'server.2=[::1]:3:4;2182',
    'server.7=127.0.0.2:5:6:observer',
  ];
  expect(await read(`dataDir=DIR\n${lines.join('\n')}`, '1')).toMatchObject({
    myId: 1,
    clientPort: 2181,
    clientPortAddress: '127.0.0.1',
    members: [
      { id: 1, host: 'localhost', quorumPort: 1, electionPort: 2, observer: false },
      { id: 2, host: '::1' },
      { id: 7, observer: true },
    ],
  });
});

test.each([
  ['a byte order mark', (text) => `\ufeff${text}`],
  ['Windows line ends', (text) => text.replaceAll('\n', '\r\n')],
  ['old Mac line ends', (text) => text.replaceAll('\n', '\r')],
  ['stray spaces', (text) => text.replaceAll('=', ' = ').replaceAll('\n', ' \t\n\n  ')],
  ['no last line end', (text) => text.trimEnd()],
])('files with %s mean the same', async (_, vary) => {
  const text = `dataDir=DIR\nclientPort=2181\n${SERVERS}`;
  expect(await read(vary(text), vary('2\n'))).toEqual(await read(text, '2\n'));
});

test('server lines may stand in a dynamic file', async () => {
  const path = join(scratchDir(), 'zoo.cfg.dynamic.100000000');
  writeFileSync(path, `${SERVERS.replace('3889', '3889:participant;2182')}version=100000000\n`);
  expect(await read(`dataDir: DIR\ndynamicConfigFile ${path}`, '2')).toMatchObject({
    clientPort: 2182,
    members: { length: 2 },
  });
});

test('a JVM flag may be pasted as it is', async () => {
  const flags = '-Dzookeeper.extendedTypesEnabled=true\nzookeeper.enforceQuota=true\n-Djute.maxbuffer=4096';
  expect(await read(`dataDir=DIR\nclientPort=1\n${flags}`)).toMatchObject({
    extendedTypesEnabled: true,
    enforceQuota: true,
    maxFrameBytes: 4096,
    warnings: [],
  });
});

describe('a JAAS file', () => {
  async function usersOf(text: string) {
    const path = join(scratchDir(), 'jaas.conf');
    writeFileSync(path, text);
    return (await read(`dataDir=DIR\nclientPort=1\njava.security.auth.login.config=${path}`)).saslUsers;
  }

  test('gives the users of its Server section alone', async () => {
    const server =
      '/* users */ Server { // of the server\r\n a.DigestLoginModule required user_a="x;}//\\"" user_b = y; };';
    expect(await usersOf(`\ufeffClient { a.Krb5LoginModule required user_c="z"; };\n${server}`)).toEqual({
      a: 'x;}//"',
      b: 'y',
    });
    expect(await usersOf('')).toEqual({});
  });

  test('may have comments that start with #, as in zoo.cfg', async () => {
    const text = '# Rünü\nServer {\n a.DigestLoginModule required\n  # user_old="x"\n user_a="#y";\n};';
    expect(await usersOf(text)).toEqual({ a: '#y' });
  });

  test('that zoo.cfg does not name is missed aloud', async () => {
    const { warnings } = await read('dataDir=DIR\nclientPort=1\nauthProvider.1=a.SASLAuthenticationProvider');
    expect(warnings).toEqual([expect.stringContaining('Nobody can log in by SASL')]);
  });

  test.each([
    ['Server { com.sun.security.auth.module.Krb5LoginModule required; };', /Kerberos is not supported/],
    ['Server { DigestLoginModule required user_a="x; };', /quote is not closed/],
    ['Server { DigestLoginModule required user_a=“x”; };', /typographic quotes/],
    ['Client { };\r\n\r\nServer { DigestLoginModule required user_a="x" }', /line 3: .* not a JAAS section/],
  ])('%j is refused', (text, message) => expect(usersOf(text)).rejects.toThrow(message));
});

test.each([
  ['clientPort=2181', /dataDir is missing/],
  ['dataDir=DIR', /clientPort is missing/],
  ['dataDir="DIR"\nclientPort=1', /without quotes/],
  ['dataDir=C:\\data\\zoo\nclientPort=1', /forward slashes/],
  ['dataDir=DIR\nclientPort=2181 # clients', /clientPort is "2181 # clients".*lines of their own/],
  ['dataDir=DIR\nclientPort=70000', /from 0 to 65535/],
  ['dataDir=DIR\nclientPort=1\nextendedTypesEnabled=yes', /Give true or false/],
  ['dataDir=DIR\nclientPort=1\nminSessionTimeout=90000', /minimum session timeout .* is above the maximum/],
  ['dataDir=DIR\nclientPort=1\nsecureClientPort=2281', /TLS needs ssl.keyStore.location/],
  ['dataDir=DIR\nsecureClientPort=1\nssl.keyStore.location=/keys.jks', /JKS store, which is not supported.*keytool/],
  ['dataDir=DIR\nclientPort=1\ngroup.1=1:2:3', /group.1 is not supported/],
  ['dataDir=DIR\nclientPort=1\nquorum.auth.enableSasl=true', /enableSasl is not supported/],
  ['dataDir=DIR\nclientPort=1\nauthProvider.1=com.example.Mine', /Java class that this server does not have/],
  ['dataDir=DIR\nclientPort=1\nsessionRequireClientSASLAuth=true', /by sasl, which is not set up/],
  ['dataDir=DIR\nclientPort=1\nDigestAuthenticationProvider.digestAlg=SHA256', /SHA256, which is not supported/],
  ['dataDir=DIR\nclientPort=1\nDigestAuthenticationProvider.enabled=false', /cannot be turned off/],
  ['dataDir=DIR\nclientPort=1\nserver.1=host', /server\.1 is "host"\. Give one address/],
  ['dataDir=DIR\nclientPort=1\nserver.1=a:1:2\nserver.1=b:1:2', /server\.1 is given twice/],
  ['dataDir=DIR\nclientPort=1\nserver.1=a:1:2\nserver.2=a:1:3', /a:1 twice/],
  ['dataDir=DIR\nclientPort=1\nserver.1=a:1:2\nserver.2=b:1:2', /QUORATE_PEER_SECRET .* node -p/],
  ['dataDir=DIR\nclientPort=1\nserver.2=localhost:1:2\nserver.3=localhost:3:4', /id \(1\) is not among the members/],
])('%j is refused in one line', async (text, message) => {
  const error = await read(text, '1').catch((thrown) => thrown);
  expect(error).toMatchObject({ name: 'StartupError', message: expect.stringMatching(message) });
  expect(error.message).not.toContain('\n');
});

test('a missing or wrong myid, and text that is not UTF-8, are named', async () => {
  const text = `dataDir=DIR\nclientPort=1\n${SERVERS}`;
  await expect(read(text)).rejects.toThrow(/myid does not exist\. Put this member's number/);
  await expect(read(text, 'one')).rejects.toThrow(/myid holds "one"/);
  await expect(read(`\ufeff${text}`, '1', 'utf16le')).rejects.toThrow(/zoo\.cfg is not UTF-8/);
});

test('a given id stands in for myid, and must agree with one that exists', async () => {
  const directory = scratchDir();
  const path = join(directory, 'zoo.cfg');
  writeFileSync(path, `dataDir=${directory}\nclientPort=2181\n${SERVERS}`);
  expect((await readZooCfg(path, { myId: 2 })).options.myId).toBe(2);
  writeFileSync(join(directory, 'myid'), '1');
  await expect(readZooCfg(path, { myId: 2 })).rejects.toThrow('member 1, not 2');
});

test('knownDigests takes hashes, and does not repeat a password', async () => {
  const id = `quorate:${'A'.repeat(27)}=`;
  expect(await read(`dataDir=DIR\nclientPort=1\nlockOut=true\nknownDigests=${id}`)).toMatchObject({
    lockOut: true,
    knownIdentities: [{ scheme: 'digest', id }],
  });
  await expect(read('dataDir=DIR\nclientPort=1\nknownDigests=a:hunter2')).rejects.toThrow(/^(?!.*hunter2).*user:hash/);
});
