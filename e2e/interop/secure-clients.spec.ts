import { execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect as connectTls } from 'node:tls';
import { connect } from '@quorate/client';
import { readZooCfg } from '@quorate/quorum-server';
import { requirePackages } from '../support/debian';
import { type Ensemble, prepareEnsemble, startEnsemble } from '../support/ensemble';
import { tempDir } from '../support/files';
import { freePort } from '../support/ports';
import { run } from '../support/processes';

const directory = tempDir('tls');
const file = (name: string) => join(directory.path, name);
let ensemble: Ensemble | undefined;

beforeAll(() => {
  requirePackages('openssl', 'zookeeper', 'libnetty-java');
  const newKey = '-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1';
  const issue = (name, subject, authority) => `
    openssl req -x509 ${newKey} -keyout ${name}.key -out ${name}.crt -subj "${subject}" -CA ${authority}.crt \
      -CAkey ${authority}.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE
    cat ${name}.key ${name}.crt > ${name}.pem
    openssl pkcs12 -export -in ${name}.pem -out ${name}.p12 -passout pass:changeit`;
  const script = `set -e
    for name in ca other-ca; do openssl req -x509 ${newKey} -keyout $name.key -out $name.crt -subj /CN=$name; done
    cp ca.crt trust.pem
    keytool -importcert -noprompt -file ca.crt -keystore trust.p12 -storetype pkcs12 -storepass changeit
    ${issue('server', '/CN=server', 'ca')}
    ${issue('client', '/O=Example, Inc./CN=orders', 'ca')}
    ${issue('stranger', '/CN=stranger', 'other-ca')}`;
  execSync(script, { cwd: directory.path, stdio: 'pipe' });
});
afterEach(() => ensemble?.stop());
afterAll(() => directory.remove());

const stores = (prefix: string, name: string, extension: string) =>
  Object.entries({ keyStore: name, trustStore: 'trust' }).flatMap(([store, base]) => [
    `${prefix}.${store}.location=${file(`${base}.${extension}`)}`,
    ...(extension === 'p12' ? [`${prefix}.${store}.password=changeit`] : []),
  ]);

function zkCli(port: number, properties: string[], commands: string[]) {
  const classPath = ['zookeeper', 'netty-resolver', 'netty-codec', 'netty-transport-native-unix-common']
    .map((name) => `/usr/share/java/${name}.jar`)
    .join(':');
  const main = ['org.apache.zookeeper.ZooKeeperMain', '-server', `127.0.0.1:${port}`, '-waitforconnection'];
  return run('java', [...properties.map((one) => `-D${one}`), '-cp', classPath, ...main], {
    input: [...commands, 'quit\n'].join('\n'),
  });
}

/** What `srvr` answers over TLS, or nothing if the server hangs up. */
function askOverTls(port: number, identity?: string) {
  const pem = identity && readFileSync(file(`${identity}.pem`));
  const socket = connectTls({ host: '127.0.0.1', port, ca: readFileSync(file('ca.crt')), key: pem, cert: pem });
  socket.write('srvr');
  return socket.toArray().then(
    (chunks) => chunks.join(''),
    () => '',
  );
}

test.each(['pem', 'p12'])(
  'with %s stores, the Java client gets its x509 identity, and strangers get nothing',
  async (type) => {
    const port = await freePort();
    const config = [`secureClientPort=${port}`, 'secureClientPortAddress=127.0.0.1', ...stores('ssl', 'server', type)];
    ensemble = await startEnsemble({ voters: 1, config });
    const secure = [
      'client.secure=true',
      'clientCnxnSocket=org.apache.zookeeper.ClientCnxnSocketNetty',
      ...stores('ssl', 'client', 'p12'),
    ];
    const { stdout } = await zkCli(
      port,
      secure.map((one) => `zookeeper.${one}`),
      ['create /mine hello auth::cdrwa', 'getAcl /mine', 'get /mine'],
    );
    // zkCli prints an id's commas as %2C.
    expect(decodeURIComponent(stdout)).toContain("'x509,'CN=orders,O=Example\\, Inc.\n");
    expect(stdout).toContain('hello');

    const plain = await connect(ensemble.connectString);
    await expect(plain.getData('/mine').finally(() => plain.close())).rejects.toMatchObject({ code: 'NoAuth' });
    expect(await askOverTls(port, 'client')).toContain('Mode: standalone');
    expect([await askOverTls(port), await askOverTls(port, 'stranger')]).toEqual(['', '']);
  },
);

test('with clientAuth=want, a certificate is optional, but one that is shown must be trusted', async () => {
  const port = await freePort();
  const config = [`secureClientPort=${port}`, 'secureClientPortAddress=127.0.0.1', 'ssl.clientAuth=want'];
  ensemble = await startEnsemble({ voters: 1, config: [...config, ...stores('ssl', 'server', 'pem')] });
  expect(await askOverTls(port)).toContain('Mode: standalone');
  expect(await askOverTls(port, 'stranger')).toBe('');
});

test('members talk over TLS, and leave out one whose certificate they do not trust', async () => {
  ensemble = await prepareEnsemble({ config: ['sslQuorum=true', ...stores('ssl.quorum', 'server', 'p12')] });
  const [stranger, ...trusted] = ensemble.members;
  const zooCfg = join(stranger.dataDir, 'zoo.cfg');
  writeFileSync(zooCfg, readFileSync(zooCfg, 'utf8').replace('server.p12', 'stranger.p12'));
  stranger.launch();
  await Promise.all(trusted.map((member) => member.start()));
  const client = await connect(trusted[0].address);
  await client.create('/large', Buffer.alloc(1_000_000)).finally(() => client.close());
  await trusted[1].process.waitForOutput(/member 1: TLS failed/);
  expect(await stranger.mode()).toBeNull();
});

test.each(['keyStore', 'trustStore'])('a wrong password for the %s is named', async (store) => {
  const lines = [
    'dataDir=/unused',
    'secureClientPort=1',
    ...stores('ssl', 'server', 'p12'),
    `ssl.${store}.password=wrong`,
  ];
  writeFileSync(file('zoo.cfg'), lines.join('\n'));
  await expect(readZooCfg(file('zoo.cfg'))).rejects.toThrow(/\.p12 gives no .* its password\.$/);
});

test('the Java client logs in by SASL where that is required, also with a password beyond ASCII', async () => {
  const module = 'org.apache.zookeeper.server.auth.DigestLoginModule required';
  writeFileSync(
    file('jaas.conf'),
    `Server { ${module} user_ann="pässword"; };\nClient { ${module} username="ann" password="pässword"; };`,
  );
  const login = `java.security.auth.login.config=${file('jaas.conf')}`;
  ensemble = await startEnsemble({ voters: 1, config: [login, 'sessionRequireClientSASLAuth=true'] });
  const { stdout } = await zkCli(ensemble.members[0].port, [login], ['create /mine x auth::cdrwa', 'getAcl /mine']);
  expect(stdout).toContain("'sasl,'ann\n");
});
