import { type Client, connect, fourLetterWord } from '@quorate/client';
import { requirePackages } from '../../support/debian';
import { freePort } from '../../support/ports';
import { run } from '../../support/processes';
import { startQuorumServer } from '../../support/server';
import type { TestServer } from '../../support/test-server';
import { startZooKeeper } from '../../support/zookeeper';

let servers: TestServer[];
let clients: Client[];
let metricsPort: number;

beforeAll(async () => {
  requirePackages('prometheus');
  metricsPort = await freePort();
  servers = await Promise.all([startZooKeeper(), startQuorumServer({ metricsPort })]);
  clients = await Promise.all(servers.map(({ connectString }) => connect(connectString, { sessionTimeoutMs: 60_000 })));
  for (const client of clients) {
    await client.create('/a', 'data');
    await client.create('/a/mine', '', { ephemeral: true });
    await client.create('/zookeeper/quota/a');
    await client.create('/zookeeper/quota/a/zookeeper_limits', 'count=10,bytes=-1');
    await client.getData('/a', { watch: () => undefined });
    await client.getChildren('/', { watch: () => undefined });
  }
});
afterAll(async () => {
  await Promise.all(clients.map((client) => client.close()));
  await Promise.all(servers.map((server) => server.stop()));
});

/** ZooKeeper's answer, and then Quorate's. */
const ask = (word: string) => Promise.all(servers.map(({ port }) => fourLetterWord({ host: '127.0.0.1', port }, word)));

/** The kinds of line that an answer has, without what differs from one run to the next. */
function shapeOf(answer: string): string[] {
  const lines = answer
    .replace(/version: .*/, 'version')
    .replace(/expire at \w{3} \w{3} \d\d \d\d:\d\d:\d\d \w+ \d{4}/g, 'expire at DATE')
    .replace(/^0 expire at.*\n/gm, '')
    .replace(/^(data(Log)?Dir)=.*/gm, '$1=PATH')
    .replace(/lop=\w+/g, 'lop=OP')
    .replace(/0x[\da-f]+/g, 'HEX')
    .replace(/-?\d+(\.\d+)?/g, 'N')
    .split('\n');
  return [...new Set(lines)].sort();
}

test.each(['ruok', 'isro', 'wchs', 'gtmk', 'crst', 'srst'])("%s gives ZooKeeper's answer", async (word) => {
  const [expected, actual] = await ask(word);
  expect(actual).toBe(expected);
});

test.each(['srvr', 'stat', 'cons', 'wchc', 'wchp', 'dump', 'conf', 'dirs'])(
  "%s has the lines of ZooKeeper's answer",
  async (word) => {
    await Promise.all(clients.map((client) => client.exists('/a')));
    const [expected, actual] = await ask(word);
    expect(shapeOf(actual)).toEqual(shapeOf(expected));
  },
);

test('mntr has only keys that ZooKeeper has, and the same counts', async () => {
  const [expected, actual] = (await ask('mntr')).map((answer) =>
    Object.fromEntries([...answer.matchAll(/^zk_(\w+)\t(.*)$/gm)].map(([, key, value]) => [key, value])),
  );
  expect(Object.keys(expected)).toEqual(expect.arrayContaining(Object.keys(actual)));
  const counts = ['server_state', 'znode_count', 'watch_count', 'ephemerals_count', 'global_sessions'];
  expect(actual).toMatchObject(Object.fromEntries(counts.map((key) => [key, expected[key]])));
});

test('envi gives a version that clients can compare', async () => {
  for (const answer of await ask('envi')) expect(answer).toMatch(/^Environment:\nzookeeper\.version=3\.[89]\.\d+-/);
});

test('Prometheus accepts the metrics', async () => {
  const metrics = await (await fetch(`http://127.0.0.1:${metricsPort}/metrics`)).text();
  expect(await run('promtool', ['check', 'metrics'], { input: metrics })).toMatchObject({ code: 0, stderr: '' });
  const wanted = ['ephemerals_count 1', 'quorate_role{role="standalone"} 1', 'quorate_quota_used_znodes{path="/a"} 2'];
  expect(metrics.split('\n')).toEqual(expect.arrayContaining(wanted));
});
