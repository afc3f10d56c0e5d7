import { join } from 'node:path';
import { type Client, connect } from '@quorate/client';
import { type InstanceList, overridePath, Quorate } from '@quorate/sdk';
import { drain, rewrite, untilStatuses } from '../../suites/sdk-statuses';
import { CURATOR_CLASS_PATH, requirePackages } from '../../support/debian';
import { tempDir } from '../../support/files';
import { type Child, run, startProcess } from '../../support/processes';
import { startQuorumServer } from '../../support/server';
import type { TestServer } from '../../support/test-server';
import { waitUntil } from '../../support/wait';

const classes = tempDir('classes');
let server: TestServer;
let admin: Client;
let quorate: Quorate;
let list: InstanceList;
let peer: Child;
let calls = 0;

async function curator(command: string): Promise<string> {
  const line = `${++calls} ${command}`;
  peer.write(`${line}\n`);
  return (await peer.waitForOutput(new RegExp(`^${line} = (.*)\n`, 'm')))[1];
}

const untilProvided = (ids: string) =>
  waitUntil(`Curator hands out ${ids}`, async () => (await curator('provided')) === ids);

beforeAll(async () => {
  requirePackages('zookeeper', 'libcurator-recipes-java', 'libcurator-discovery-java', 'default-jdk-headless');
  server = await startQuorumServer();
  admin = await connect(server.connectString);
  quorate = await Quorate.connect({ connect: server.connectString, cacheDir: false });
  list = await quorate.discover('orders');
  const classPath = ['-cp', `${classes.path}:${CURATOR_CLASS_PATH}`];
  const compiled = await run('javac', [...classPath, '-d', classes.path, join(__dirname, 'CuratorDiscovery.java')]);
  if (compiled.code !== 0) throw new Error(compiled.stderr);
  const main = 'org.springframework.cloud.zookeeper.discovery.CuratorDiscovery';
  peer = startProcess('java', [...classPath, main, server.connectString]);
  await quorate.register({ service: 'orders', id: 'node', address: '10.0.0.5', port: 8080, metadata: { zone: 'a' } });
  await curator('register java');
});

afterAll(async () => {
  await peer?.kill();
  await Promise.all([admin?.close(), quorate?.close()]);
  await server?.stop();
  classes.remove();
});

it('Curator and the SDK discover each other', async () => {
  await untilProvided('[java, node]');
  expect(await curator('describe node')).toBe('http://10.0.0.5:8080 {instance_status=UP, zone=a}');
  await untilStatuses(list, { node: 'up', java: 'up' });
  expect(list.up[1]).toMatchObject({ id: 'java', address: '10.0.0.7', port: 9090, flavour: 'curator' });
});

it('a Curator consumer that expects no payload reads the curator flavour, whose metadata the SDK still sees', async () => {
  const options = { service: 'plain', address: '10.0.0.5', port: 8080, metadata: { zone: 'a' } };
  await quorate.register({ ...options, flavour: 'curator' });
  await waitUntil('Curator has it', async () => (await curator('plain plain')) === '[http://10.0.0.5:8080]');
  expect((await quorate.discover('plain')).up).toMatchObject([{ ...options, flavour: 'curator' }]);
});

it.each([
  ['node', '[java]'],
  ['java', '[node]'],
])("Curator's provider drops the %s instance while it is rewritten", async (id, others) => {
  const path = `/services/orders/${id}`;
  const { data } = await admin.getData(path);
  await drain(admin, id);
  await rewrite(admin, id);
  await untilProvided(others);
  await admin.delete(overridePath('orders', id));
  await rewrite(admin, id);
  await untilProvided('[java, node]');
  expect((await admin.getData(path)).data).toEqual(data);
});

it('a restart of the server empties no list, though Curator then deletes its entry and creates it again', async () => {
  await quorate.deregisterAll();
  await untilStatuses(list, { java: 'up' });
  const sizes: number[] = [];
  const unsubscribe = list.onChange(() => sizes.push(list.all.length));
  const { czxid } = await admin.exists('/services/orders/java');
  // Curator waits, so that the subscriber is back in time to watch.
  peer.signal('SIGSTOP');
  await server.halt();
  await waitUntil('the list is stale', () => list.stale);
  await server.resume();
  await waitUntil('the list is fresh', () => !list.stale);
  peer.signal('SIGCONT');
  await waitUntil('it is made anew', async () => (await admin.exists('/services/orders/java'))?.czxid > czxid);
  await waitUntil('the list has it', () => !list.stale && list.up.length === 1);
  unsubscribe();
  expect(sizes).not.toContain(0);
});

it('the SDK sees a killed Curator instance turn suspect', async () => {
  await peer.kill();
  await untilStatuses(list, { java: 'suspect' });
});
