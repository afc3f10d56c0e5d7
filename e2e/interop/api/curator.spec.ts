import { join } from 'node:path';
import { requirePackages } from '../../support/debian';
import { type Platform, startPlatform } from '../../support/platform';
import { type Child, startProcess } from '../../support/processes';
import { waitUntil } from '../../support/wait';

const JARS = [
  ...['zookeeper', 'guava', 'slf4j-api', 'jackson-core', 'jackson-databind', 'jackson-annotations'],
  ...['curator-client', 'curator-framework', 'curator-recipes', 'curator-x-discovery'],
];

let platform: Platform;
let survivor: Child;
let victim: Child;
let questions = 0;

function startCurator(...ids: string[]): Child {
  const classPath = JARS.map((jar) => `/usr/share/java/${jar}.jar`).join(':');
  return startProcess('java', [
    '-cp',
    classPath,
    join(__dirname, 'CuratorProvider.java'),
    platform.connectString,
    ...ids,
  ]);
}

function handsOut(ids: string): Promise<boolean> {
  return waitUntil(`Curator's provider hands out "${ids}"`, async () => {
    survivor.write(`${++questions}\n`);
    expect((await survivor.waitForOutput(new RegExp(`^${questions} = (.*)\n`, 'm')))[1]).toBe(ids);
    return true;
  });
}

const drain = (id: string, drained: boolean) =>
  platform.change('PATCH', `/services/orders/overrides/${id}`, { drained, reason: 'a test' });

beforeAll(async () => {
  requirePackages('zookeeper', 'libcurator-discovery-java', 'default-jdk-headless');
  platform = await startPlatform();
  [survivor, victim] = [startCurator('a', 'b'), startCurator('c')];
  await Promise.all([survivor, victim].map((curator) => curator.waitForOutput(/^ready$/m)));
  await handsOut('a,b,c');
});

afterAll(async () => {
  await Promise.all([survivor?.kill(), victim?.kill()]);
  await platform?.stop();
});

it("Curator's provider stops handing out a drained instance, until the drain is lifted", async () => {
  await drain('a', true);
  await handsOut('b,c');
  await drain('a', false);
  await handsOut('a,b,c');
});

it('stops handing out a killed instance while its session still lives', async () => {
  await victim.kill();
  await handsOut('a,b');
  expect(await platform.get('/services/orders/instances/c')).toMatchObject({
    status: 'suspect',
    flavour: 'curator',
    rewritten: true,
  });
});

it('falls back on the suspect instance when none is up', async () => {
  for (const id of ['a', 'b']) await drain(id, true);
  await handsOut('c');
});

it('keeps a drain when Curator writes its node anew after a reconnect', async () => {
  const czxid = async () => (await platform.get('/znodes?path=/services/orders/a')).stat.czxid;
  await drain('b', false);
  const before = await czxid();
  await platform.restart();
  await waitUntil('Curator has registered again', async () => (await czxid()) !== before);
  await platform.shows('/services/orders/instances/a', { status: 'draining', rewritten: true });
  await handsOut('b');
});
