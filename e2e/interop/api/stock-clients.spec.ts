import { connect } from '@quorate/client';
import { requirePackages } from '../../support/debian';
import { type Platform, startPlatform } from '../../support/platform';
import { run, startProcess } from '../../support/processes';
import { startZooKeeper, ZK_CLI } from '../../support/zookeeper';

const KAZOO_SERVICE = `
import json, sys, threading
from kazoo.client import KazooClient

zk = KazooClient(sys.argv[1])
zk.start()
instance = {"name": "billing", "id": "py-1", "address": "10.0.0.7", "port": 9000}
zk.create("/services/billing/py-1", json.dumps(instance).encode(), ephemeral=True, makepath=True)
events = []
fired = threading.Event()
value, _ = zk.get("/config/billing/db/pool/size", watch=lambda event: (events.append(event), fired.set()))
print("read", value.decode(), flush=True)
fired.wait()
print(events[0].type, events[0].path, zk.get(events[0].path)[0].decode(), flush=True)
sys.stdin.readline()
zk.stop()
`;

const zkCli = async (server: string, ...command: string[]) => {
  const { stdout, stderr } = await run(ZK_CLI, ['-server', server, ...command]);
  return stdout + stderr;
};

beforeAll(() => requirePackages('zookeeper', 'python3-kazoo'));

describe('stock clients on quorate start', () => {
  let platform: Platform;

  beforeAll(async () => {
    platform = await startPlatform();
    await platform.publish('billing', { baseRevision: 0, set: { 'db.pool.size': '10' } });
  });
  afterAll(() => platform?.stop());

  it('kazoo registers an instance that is up, and is told of a published key', async () => {
    const kazoo = startProcess('/usr/bin/python3', ['-c', KAZOO_SERVICE, platform.connectString]);
    try {
      await kazoo.waitForOutput(/^read 10$/m);
      expect(await platform.get('/services/billing/instances')).toMatchObject([
        { id: 'py-1', address: '10.0.0.7', port: 9000, status: 'up' },
      ]);
      await platform.publish('billing', { baseRevision: 1, set: { 'db.pool.size': '20' } });
      await kazoo.waitForOutput(/^CHANGED \/config\/billing\/db\/pool\/size 20$/m);
      kazoo.write('\n');
      expect((await kazoo.exited).code).toBe(0);
      expect(await platform.get('/services/billing/instances')).toEqual([]);
    } finally {
      await kazoo.kill();
    }
  });

  it('zkCli.sh lists and reads the tree, and may not change config', async () => {
    await platform.publish('orders', { baseRevision: 0, set: { greeting: 'Hello there' } });
    const server = platform.connectString;
    expect(await zkCli(server, 'ls', '/')).toContain('[config, quorate, secrets, services, zookeeper]');
    expect(await zkCli(server, 'ls', '-R', '/config')).toContain('/config/billing/db/pool/size\n');
    expect(await zkCli(server, 'get', '/config/orders/greeting')).toContain('\nHello there\n');
    expect(await zkCli(server, 'set', '/config/orders/greeting', 'x')).toContain('Insufficient permission');
  });
});

it('joins a ZooKeeper that is in use, changing no ACL and saying what is open and how to close it', async () => {
  const zookeeper = await startZooKeeper({ '4lw.commands.whitelist': 'srvr' });
  const client = await connect(zookeeper.connectString);
  let platform: Platform | undefined;
  try {
    for (const path of ['/services', '/services/orders', '/config', '/config/orders']) await client.create(path);
    await client.create('/config/orders/db.url', 'pg://a');
    platform = await startPlatform({ connect: zookeeper.connectString });
    const warnings = [
      expect.stringContaining('may register below /services'),
      expect.stringContaining('may change /config'),
    ];
    expect((await platform.get('/overview')).warnings).toEqual(warnings);
    expect(platform.process.stderr.trim().split('\n')).toEqual(warnings);

    expect(await platform.get('/config/orders')).toMatchObject({ revision: 1, values: { 'db.url': 'pg://a' } });
    await zkCli(zookeeper.connectString, 'set', '/config/orders/db.url', 'pg://b');
    expect((await platform.publish('orders', { baseRevision: 1, set: { 'db.url': 'pg://c' } })).status).toBe(409);
    expect((await platform.publish('orders', { baseRevision: 2, set: { 'db.url': 'pg://c' } })).status).toBe(201);
    expect((await client.getData('/config/orders/db.url')).data.toString()).toBe('pg://c');
    for (const path of ['/', '/services', '/services/orders', '/config', '/config/orders/db.url']) {
      expect([path, (await client.exists(path))?.aversion]).toEqual([path, 0]);
    }

    expect((await platform.get('/ensemble')).members).toMatchObject([{ role: 'standalone' }]);
    await platform.shows('/ensemble/series', { notes: [expect.stringContaining('Add "mntr" to 4lw')] });
    expect((await platform.request('/sessions')).body).toMatchObject({
      status: 501,
      detail: expect.stringContaining('4lw.commands.whitelist'),
    });

    for (const warning of (await platform.get('/overview')).warnings) {
      await zkCli(zookeeper.connectString, ...warning.split('zkCli.sh: ')[1].split(' '));
    }
    expect((await platform.get('/overview')).warnings).toEqual([]);
    await expect(client.setData('/config/orders/db.url', '')).rejects.toMatchObject({ code: 'NoAuth' });
    expect((await platform.publish('orders', { baseRevision: 3, set: { 'db.url': 'pg://d' } })).status).toBe(201);
    expect((await client.getData('/config/orders/db.url')).data.toString()).toBe('pg://d');
  } finally {
    await Promise.all([client.close(), platform?.stop()]);
    await zookeeper.stop();
  }
});
