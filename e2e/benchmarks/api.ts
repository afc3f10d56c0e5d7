// Times the HTTP routes and start-up of the built platform, on small and on large data.
import { connect } from '@quorate/client';
import { type Platform, startPlatform } from '../support/platform';
import type { Bench } from './harness/bench';
import { Caller } from './harness/caller';
import { addService, configKeys } from './harness/fixtures';
import { counted, elapsedMs, median, percentile, range, repeat, timesOf } from './harness/timing';

const SMALL = { services: 5, instancesEach: 4, inOneService: 4, contexts: 5, keys: 20, auditRows: 100 };
const LARGE = { services: 1800, instancesEach: 25, inOneService: 5000, contexts: 500, keys: 3000, auditRows: 100_000 };
type Size = typeof SMALL;

const WRITERS = 16;
const LIST_TARGET_MS = 50;
const ROUTES = [
  ...['/config/big', '/config', '/config/busy-0/releases', '/services', '/services?q=7&sort=total'],
  ...['/services/big/instances', '/services/big/instances?q=10.0.3', '/sessions', '/overview'],
  ...['/znodes/children?path=/services/big', '/audit', '/audit?actor=admin-token', '/audit?q=key7'],
  ...['/users', '/credentials', '/ensemble/series', '/znodes/access?path=/config/big', '/locks'],
];

async function fill(platform: Platform, caller: Caller, size: Size): Promise<void> {
  const client = await connect(platform.connectString);
  await addService(client, 'big', size.inOneService);
  for (const at of range(size.services)) await addService(client, `service-${at}`, size.instancesEach);
  await client.close();
  await caller.publish('big', (value) => configKeys(size.keys, value));
  for (const at of range(size.contexts)) await caller.publish(`app-${at}`, (value) => configKeys(20, value));
}

async function measure(bench: Bench, size: Size): Promise<void> {
  const [requests, slowRounds] = bench.size([200, 5], [10, 1]);
  const instances = size.services * size.instancesEach + size.inOneService;
  bench.section(
    `${counted(instances)} instances, ${counted(size.keys)} keys in a context, ${counted(size.auditRows)} releases`,
  );
  const platform = await startPlatform();
  try {
    const caller = new Caller(platform);
    bench.progress('filling the platform');
    await fill(platform, caller, size);

    const each = Math.ceil(size.auditRows / WRITERS);
    const write = (at: number) => repeat(each, () => caller.publish(`busy-${at}`, (value) => ({ key: value })));
    const streamMs = await elapsedMs(() => Promise.all(range(WRITERS).map(write)).then(() => caller.send('/audit')));
    bench.record(`Releases, ${WRITERS} writers`, (each * WRITERS * 1000) / streamMs, '/s');

    const publish = (keys: number) => () => caller.publish('big', (value) => configKeys(keys, value));
    bench.record('Publish one key of the largest context, median', median(await timesOf(requests, publish(1))), 'ms');
    bench.record('Publish all of its keys, median', median(await timesOf(slowRounds, publish(size.keys))), 'ms');
    for (const path of ROUTES) {
      const times = await timesOf(requests, () => caller.send(path));
      bench.record(`GET ${path}, 99th percentile`, percentile(times, 0.99), 'ms', LIST_TARGET_MS);
    }

    const search = () => caller.send('/znodes/search?q=nowhere');
    bench.record('Search the whole tree, median', median(await timesOf(slowRounds, search)), 'ms');
    let issued = 0;
    const issue = () => caller.send('/credentials', { name: `app-${issued++}` });
    bench.record('Issue a credential, median', median(await timesOf(slowRounds, issue)), 'ms');
    const { token } = await platform.addCaller('viewer-1', [{ role: 'viewer', app: 'big' }]);
    const viewer = new Caller({ url: platform.url, token });
    const scoped = await timesOf(requests, () => viewer.send('/services'));
    bench.record(
      'GET /services with a token for one app, 99th percentile',
      percentile(scoped, 0.99),
      'ms',
      LIST_TARGET_MS,
    );

    const starts = await repeat(slowRounds, () =>
      platform.kill('SIGTERM').then(() => elapsedMs(() => platform.start())),
    );
    bench.record('quorate start, until ready, median', median(starts), 'ms');
  } finally {
    await platform.stop();
  }
}

export async function run(bench: Bench): Promise<void> {
  for (const size of bench.size([SMALL, LARGE], [SMALL])) await measure(bench, size);
}
