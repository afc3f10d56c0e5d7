// Below each limit, ten times the job may cost about ten times as much. Past one, the refusal is quick and cheap.
import assert from 'node:assert/strict';
import { type Client, connect, hasCode } from '@quorate/client';
import { CreateMode } from '@quorate/protocol';
import { type Platform, startPlatform } from '../support/platform';
import type { Bench } from './harness/bench';
import { configKeys } from './harness/fixtures';
import { counted, elapsedMs, range, repeat, takeTurns } from './harness/timing';
import { type Cluster, quorate, withClusters } from './server/cluster';
import { openLinks } from './server/link';
import { create } from './server/requests';

/** Of ten times the usual cost. Linear growth is 100%, and quadratic 1,000%; the rest is room for noise and caches. */
const TARGET_PERCENT = 150;

/** Does a job of some size below a path of its own, and gives the time of the part that counts. */
type Job = (size: number, path: string) => Promise<number>;

const all = (count: number, action: (index: number) => Promise<unknown>) => Promise.all(range(count).map(action));

let jobs = 0;

async function measureGrowth(bench: Bench, name: string, usual: number, job: Job): Promise<void> {
  const sizes = [usual, 10 * usual].map((size) => bench.size(size, Math.ceil(size / 10)));
  const times = await takeTurns(
    bench.size(5, 1),
    sizes.map((size) => () => job(size, `/job${jobs++}`)),
  );
  sizes.forEach((size, at) => bench.record(name.replace('#', counted(size)), times[at], 'ms'));
  bench.record('  The second, as a share of ten times the first', (10 * times[1]) / times[0], '%', TARGET_PERCENT);
}

function serverJobs(cluster: Cluster, client: Client): [string, number, Job][] {
  const withSession = async <T>(use: (own: Client) => Promise<T>): Promise<T> => {
    const own = await connect(cluster.ensemble.connectString);
    return use(own).finally(() => own.close());
  };
  const frame: Job = async (steps, path) => {
    await client.create(path);
    const ops = range(steps).map(() => ({ type: 'setData' as const, path, data: 'value'.repeat(10) }));
    return elapsedMs(() => repeat(5, () => client.multi(ops)));
  };
  const value: Job = async (bytes, path) => {
    await client.create(path);
    const data = Buffer.alloc(bytes, 1);
    return elapsedMs(() => repeat(10, () => client.setData(path, data).then(() => client.getData(path))));
  };
  const depth: Job = (levels, path) =>
    withSession(async (own) => {
      const at = (level: number) => path + '/level'.repeat(level);
      await all(levels, (level) => own.create(at(level)));
      await own.watch(path, () => undefined, { recursive: true });
      return elapsedMs(() => all(200, () => own.setData(at(levels - 1), 'value')));
    });
  const watches: Job = (count, path) =>
    withSession((own) => elapsedMs(() => all(count, (at) => own.exists(`${path}/${at}`, { watch: () => undefined }))));
  const sessions: Job = async (count, path) => {
    await client.create(path);
    return elapsedMs(async () => {
      const links = await openLinks(cluster.members, count);
      await all(count, (at) => links[at].ask(create(`${path}/${at}`, Buffer.alloc(0), CreateMode.Ephemeral)));
      await all(count, (at) => links[at].close());
    });
  };
  const requests: Job = async (count, path) => {
    await client.create(path);
    return elapsedMs(() => all(count, (at) => (at % 2 ? client.getData(path) : client.setData(path, 'value'))));
  };
  return [
    ['Frame: 5 multis of # steps', 1000, frame],
    ['Value: 10 writes and reads of # bytes', 100_000, value],
    ['Depth: 200 watched writes, # levels down', 10, depth],
    ['Watches: # on one connection', 10_000, watches],
    ['Connections and sessions: # opened, used and closed', 300, sessions],
    ['Request rate: # sent at once', 10_000, requests],
  ];
}

function apiJobs(platform: Platform): [string, number, Job][] {
  const release: Job = (keys, path) =>
    elapsedMs(() =>
      platform.change('POST', `/config${path}/releases`, { baseRevision: 0, set: configKeys(keys, 'value') }),
    );
  const upload: Job = (keys, path) => {
    const content = Object.entries(configKeys(keys, 'value'))
      .map(([key, value]) => `${key}: ${value}\n`)
      .join('');
    const files = [{ name: `${path.slice(1)}.yaml`, content }];
    return elapsedMs(() => platform.change('POST', '/change-sets/import', { files }));
  };
  return [
    ['Release: # keys', 300, release],
    ['Upload: the preview of a YAML file with # keys', 300, upload],
  ];
}

/** One connection asks for watches until it is refused, which is the most memory that it can make a member keep. */
async function exhaustWatches(bench: Bench, cluster: Cluster): Promise<void> {
  const client = await connect(cluster.ensemble.connectString);
  const beforeMb = cluster.residentMb();
  const watch = () => undefined;
  let held = 0;
  const refusal = async () => {
    while (held < bench.size(Infinity, 50_000)) {
      const from = held;
      await all(10_000, (at) => client.exists(`/services/service/instance-${from + at}`, { watch }).then(() => held++));
    }
  };
  await refusal().catch((error) => assert(hasCode(error, 'QuotaExceeded'), error));
  await client.sync();
  bench.record(
    `Memory that ${counted(held)} watches add, all that one connection got`,
    cluster.residentMb() - beforeMb,
    'MB',
  );
  bench.record('One more', await elapsedMs(() => client.exists('/more', { watch }).catch(() => undefined)), 'ms');
  await client.close();
}

export async function run(bench: Bench): Promise<void> {
  await withClusters([quorate()], 1, async ([cluster]) => {
    const client = await connect(cluster.ensemble.connectString);
    bench.section('One member, at the usual size and at ten times it');
    for (const job of serverJobs(cluster, client)) await measureGrowth(bench, ...job);
    await client.close();
  });
  bench.section('A fresh member, past a limit');
  await withClusters([quorate()], 1, ([cluster]) => exhaustWatches(bench, cluster));
  const platform = await startPlatform();
  try {
    bench.section('The API, at the usual size and at ten times it');
    for (const job of apiJobs(platform)) await measureGrowth(bench, ...job);
    bench.section('The API, past a limit');
    const tooLarge = { baseRevision: 0, set: configKeys(50_000, 'value') };
    const refuse = async () => assert.equal((await platform.publish('large', tooLarge)).status, 413);
    bench.record('The refusal of a release of 50,000 keys', await elapsedMs(refuse), 'ms');
  } finally {
    await platform.stop();
  }
}
