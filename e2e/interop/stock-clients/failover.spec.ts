import { once } from 'node:events';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type Client, connect, digestCredential, digestIdentity } from '@quorate/client';
import zookeeper from 'node-zookeeper-client';
import { CURATOR_CLASS_PATH, requirePackages } from '../../support/debian';
import { type Ensemble, startEnsemble } from '../../support/ensemble';
import { type Child, startProcess } from '../../support/processes';
import { waitUntil } from '../../support/wait';
import { ZK_CLI } from '../../support/zookeeper';

const C_CLI = '/usr/lib/zookeeper/bin/cli_mt';

let ensemble: Ensemble;
let observer: Client;
let curator: Child, zkCli: Child, cCli: Child;
let node;
const nodeEvents: string[] = [];
const owners = new Map<string, bigint>();
const callNode = (method: string, ...args: unknown[]) => promisify(node[method]).call(node, ...args);
const ownerOf = async (path: string) => (await observer.exists(path))?.ephemeralOwner;
const dataOf = async (path: string) => `${(await observer.getData(path)).data}`;

/** A shell does not retry a command that a lost connection has cut off, so it is typed until it has had its effect. */
const setThrough = (shell: Child, path: string) =>
  waitUntil(`${path} is set`, async () => {
    if ((await dataOf(path)) === 'after') return true;
    shell.write(`set ${path} after\n`);
  });

beforeAll(async () => {
  requirePackages(
    'zookeeper',
    'zookeeper-bin',
    'libcurator-recipes-java',
    'libcurator-discovery-java',
    'default-jdk-headless',
  );
  const superDigest = `DigestAuthenticationProvider.superDigest=${digestIdentity('super', 'secret').id}`;
  ensemble = await startEnsemble({
    config: ['znode.container.checkIntervalMs=200', 'reconfigEnabled=true', superDigest],
  });
  const servers = ensemble.connectString;
  observer = await connect(servers, { sessionTimeoutMs: 40_000, auth: [digestCredential('super', 'secret')] });
  const serverLines = (await dataOf('/zookeeper/config')).match(/^server.*/gm)!;
  await observer.reconfig({ joining: serverLines.map((line, at) => `${line};${ensemble.members[at].address}`) });
  for (const name of ['cli', 'c', 'node']) await observer.create(`/${name}-watched`, 'before');

  const recipes = join(__dirname, 'CuratorRecipes.java');
  const oneServer = ensemble.members[0].address;
  curator = startProcess('java', ['-XX:TieredStopAtLevel=1', '-cp', CURATOR_CLASS_PATH, recipes, oneServer]);
  zkCli = startProcess(ZK_CLI, ['-server', servers]);
  zkCli.write('create -e /cli\nget -w /cli-watched\n');
  cCli = startProcess(C_CLI, ['--host', servers]);
  await cCli.waitForOutput(/CONNECTED_STATE/);
  cCli.write('create +e /c\nwexists /c-watched\nget /c-watched\n');
  node = zookeeper.createClient(servers, { spinDelay: 100 });
  node.connect();
  await once(node, 'connected');
  await callNode('create', '/node', null, zookeeper.CreateMode.EPHEMERAL);
  await callNode('getData', '/node-watched', (event) => nodeEvents.push(`${event.getName()} ${event.getPath()}`));
  await Promise.all([
    curator.waitForOutput(/^started$/m),
    zkCli.waitForOutput(/^before$/m),
    cCli.waitForOutput(/\/c-watched: rc = 0/),
  ]);
  for (const path of ['/cli', '/c', '/node']) owners.set(path, await waitUntil(`${path} exists`, () => ownerOf(path)));

  // The leader goes first. Then so do the others, so that every client has had to move.
  const leader = await ensemble.leader();
  for (const member of [leader, ...ensemble.members.filter((one) => one !== leader)]) {
    await member.kill();
    await ensemble.leader();
    await member.start();
  }
  for (const name of ['cli', 'c', 'node'])
    await waitUntil('a write succeeds', () => observer.setData(`/${name}-watched`, 'changed'));
});

afterAll(async () => {
  node?.close();
  await Promise.all([observer?.close(), ...[curator, zkCli, cCli].map((child) => child?.kill())]);
  await ensemble?.stop();
});

describe('after each of three members has been killed in turn', () => {
  test("Curator's recipes and service discovery carry on, in the same sessions", async () => {
    curator.write('\n');
    const { code, stdout, stderr } = await curator.exited;
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(stdout.match(/^passed /gm)).toHaveLength(13);
    expect(stdout).toContain('states [CONNECTED, SUSPENDED, RECONNECTED]');
  });

  test('Curator has learnt the other members from /zookeeper/config', async () => {
    const [, servers] = await curator.waitForOutput(/^servers (.*)/m);
    expect(servers.split(',').sort()).toEqual(ensemble.connectString.split(',').sort());
  });

  test('zkCli.sh keeps its ephemeral node and its watch, and writes', async () => {
    await zkCli.waitForOutput(/type:NodeDataChanged path:\/cli-watched/);
    await setThrough(zkCli, '/cli');
    expect(zkCli.output).toContain('state:Disconnected');
    expect(await ownerOf('/cli')).toBe(owners.get('/cli'));
    zkCli.write('quit\n');
    await waitUntil('its node goes', async () => (await ownerOf('/cli')) === undefined);
  });

  test('zkCli.sh sets and lists a quota', async () => {
    const shell = startProcess(ZK_CLI, ['-server', ensemble.connectString], {
      input: 'create /team\ncreate /team/a hello\nsetquota -N 5 /team\nlistquota /team\nquit\n',
    });
    const { stdout } = await shell.exited;
    expect(stdout).toContain('Output quota for /team count=-1,bytes=-1=;byteHardLimit=-1;countHardLimit=5');
    expect(stdout).toContain('Output stat for /team count=2,bytes=5');
  });

  test('the C client keeps its ephemeral node and its watch, and writes', async () => {
    await cCli.waitForOutput(/CHANGED_EVENT state = CONNECTED_STATE for path \/c-watched/);
    await setThrough(cCli, '/c');
    expect(await ownerOf('/c')).toBe(owners.get('/c'));
    cCli.write('quit\n');
    await waitUntil('its node goes', async () => (await ownerOf('/c')) === undefined);
  });

  test('node-zookeeper-client keeps its ephemeral node and its watch, and writes', async () => {
    await waitUntil('its watch fires', () => nodeEvents.length > 0);
    expect(nodeEvents).toEqual(['NODE_DATA_CHANGED /node-watched']);
    await promisify((done) =>
      node.transaction().check('/node', 0).setData('/node', Buffer.from('after')).commit(done),
    )();
    await observer.sync();
    expect(await dataOf('/node')).toBe('after');
    expect(await ownerOf('/node')).toBe(owners.get('/node'));
  });
});
