import { connect, ensurePath } from '@quorate/client';
import { stockJson } from '../../suites/api-instances';
import { prepareEnsemble } from '../../support/ensemble';
import { built } from '../../support/files';
import { makeHosts } from '../../support/namespaces';
import { type Platform, startPlatform } from '../../support/platform';
import { run, startProcess } from '../../support/processes';
import { waitUntil } from '../../support/wait';
import { ZK_CLI } from '../../support/zookeeper';

/** Tries each call with kazoo, and prints its result or the name of its error. Then it holds on, if asked to. */
const KAZOO = `
import json, sys
from kazoo.client import KazooClient
server, credential, calls, hold = json.loads(sys.argv[1])
def attempt(call):
    try:
        return str(eval(call))
    except Exception as error:
        return type(error).__name__
zk = KazooClient(server, auth_data=[('digest', credential)] if credential else None, connection_retry={'max_tries': 1})
zk.start()
print(json.dumps([attempt(call) for call in calls]), flush=True)
if hold:
    sys.stdin.readline()
zk.stop()`;

const [STRANGER, TRUSTED] = [1, 2];

let hosts: ReturnType<typeof makeHosts>;
let platform: Platform;
let server: string;
const credentials: Record<string, string> = {};

function kazooOn(host: number, credential: string | null, calls: string[], hold = false) {
  const [command, ...args] = hosts.placeOf(host).prefix;
  const input = JSON.stringify([server, credential, calls, hold]);
  return startProcess(command, [...args, '/usr/bin/python3', '-c', KAZOO, input]);
}

async function resultsOn(host: number, credential: string | null, calls: string[]): Promise<string[]> {
  const child = kazooOn(host, credential, calls);
  return JSON.parse((await child.waitForOutput(/^\[.*\]$/m).finally(() => child.kill()))[0]);
}

beforeAll(async () => {
  hosts = makeHosts(2);
  // This process's own address on the bridge, which only the two namespaces reach.
  const { host } = hosts.placeOf(254);
  const trusted = hosts.placeOf(TRUSTED).host;
  platform = await startPlatform({ args: ['--host', host, '--trusted-networks', trusted] });
  server = platform.connectString;
  for (const app of ['orders', 'billing']) {
    credentials[app] = await platform.issueCredential(app);
    await platform.publish(app, {
      baseRevision: 0,
      set: { url: app, password: `of ${app}` },
      secret: { password: true },
    });
  }
});

afterAll(async () => {
  await platform?.stop();
  hosts?.remove();
});

describe.each([null, 'orders:wrong', 'quorate:wrong'])('from another network, the credential %s', (credential) => {
  it('cannot read, register or write, even where the ACL is open to the world', async () => {
    const [command, ...prefix] = hosts.placeOf(STRANGER).prefix;
    const env = { QUORATE_CONNECT: server, QUORATE_CREDENTIAL: credential ?? undefined };
    const lines = ['ls /zookeeper', 'get /config/orders/url', 'create /services/mine', 'create /zookeeper/mine'];
    const exits = await Promise.all(
      lines.map((line) => run(command, [...prefix, process.execPath, built('cli.js'), ...line.split(' ')], { env })),
    );
    const refusal = { code: 4, stdout: '', stderr: expect.stringContaining('SessionClosedRequireAuth') };
    expect(exits).toMatchObject(lines.map(() => refusal));
  });
});

it("keeps an app to its own config and name, and another's open instances out of its reach", async () => {
  const orders = await connect(server, { auth: [{ scheme: 'digest', credential: credentials.orders }] });
  await ensurePath(orders, '/services/orders');
  await orders.create('/services/orders/o1', stockJson(8080), { ephemeral: true });
  const calls = {
    "zk.create('/services/billing/b1', ephemeral=True, makepath=True)": '/services/billing/b1',
    "zk.get_children('/services/orders')": "['o1']",
    "zk.get('/secrets/billing/password')[0].decode()": 'of billing',
    "zk.get('/config/orders/url')": 'NoAuthError',
    "zk.get('/secrets/orders/password')": 'NoAuthError',
    "zk.create('/services/orders/mine')": 'NoAuthError',
    "zk.set('/services/orders/o1', b'')": 'NoAuthError',
    "zk.delete('/services/orders/o1')": 'NoAuthError',
    "zk.create('/elsewhere')": 'NoAuthError',
  };
  const results = await resultsOn(STRANGER, credentials.billing, Object.keys(calls)).finally(() => orders.close());
  expect(results).toEqual(Object.values(calls));
});

it('lets a trusted network in without a credential, but not to secrets or a reserved name', async () => {
  const calls = {
    "zk.create('/services/free/f1', ephemeral=True, makepath=True)": '/services/free/f1',
    "zk.get('/config/orders/url')[0].decode()": 'orders',
    "zk.set('/config/orders/url', b'')": 'NoAuthError',
    "zk.get('/secrets/orders/password')": 'NoAuthError',
    "zk.create('/services/orders/mine')": 'NoAuthError',
  };
  expect(await resultsOn(TRUSTED, null, Object.keys(calls))).toEqual(Object.values(calls));
});

it("lets zkCli.sh in with an operator's credential", async () => {
  const [command, ...prefix] = hosts.placeOf(STRANGER).prefix;
  const login = `addauth digest ${await platform.issueCredential('on-call', 'operator')}`;
  const input = [login, 'set /config/billing/url edited', 'get /secrets/billing/password', 'quit', ''].join('\n');
  const { stdout, stderr } = await run(command, [...prefix, ZK_CLI, '-server', server], { input });
  expect(stdout + stderr).toContain('Insufficient permission : /secrets/billing/password');
  await platform.shows('/config/billing', { revision: 2, values: { url: 'edited' } });
});

it("shows a stock client's lock, and who waits for it", async () => {
  const calls = ["zk.Lock('/jobs', 'worker-1').acquire()", "zk.ReadLock('/jobs', 'worker-2').acquire()"];
  const child = kazooOn(TRUSTED, null, calls);
  const contenders = [
    { label: 'worker-1', holds: true },
    { label: 'worker-2', holds: false, mode: 'read' },
  ];
  await platform.shows('/locks', { locks: [{ path: '/jobs', contenders }] }).finally(() => child.kill());
});

it('ends a live session when its credential is revoked', async () => {
  const credential = await platform.issueCredential('brief');
  const child = kazooOn(STRANGER, credential, ["zk.create('/services/brief/i', ephemeral=True, makepath=True)"], true);
  try {
    await platform.shows('/services/brief/instances', [{ id: 'i' }]);
    await platform.change('DELETE', '/credentials/app:brief');
    await platform.shows('/services/brief/instances', []);
    expect(child.running).toBe(true);
  } finally {
    await child.kill();
  }
});

it('lets no server join an ensemble without its secret', async () => {
  const placeOf = (id: number) => (id === 3 ? hosts.placeOf(STRANGER) : { host: hosts.placeOf(254).host, prefix: [] });
  const env = { QUORATE_PEER_SECRET: 'only for this test' };
  const ensemble = await prepareEnsemble({ placeOf, env });
  const [first, second, stranger] = ensemble.members;
  try {
    await Promise.all([first.start(), second.start()]);
    env.QUORATE_PEER_SECRET = 'a mistyped secret';
    stranger.launch();
    await waitUntil('it is turned away', () =>
      ensemble.members.some(({ process }) => /another secret/.test(process.output)),
    );
    expect(await stranger.mode()).toBeNull();
    expect(await ensemble.leader()).not.toBe(stranger);
  } finally {
    await ensemble.stop();
  }
});
