// Times the HTTP routes and start-up of the built platform, on small and on large data.
import { Agent, request } from 'node:http';
import { connect, ensurePath } from '@quorate/client';
import { encodeInstance } from '@quorate/sdk';
import { type Platform, startPlatform, startQuorate } from '../support/platform';

const SIZES = {
  small: { services: 5, instancesEach: 4, inOneService: 4, contexts: 5, keys: 20, auditRows: 100 },
  large: { services: 1800, instancesEach: 25, inOneService: 5000, contexts: 500, keys: 3000, auditRows: 100_000 },
};
type Size = (typeof SIZES)['small'];

const REQUESTS = 200;
const SLOW_ROUNDS = 7;
const WRITERS = 16;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const keysOf = (count: number, value: string) =>
  Object.fromEntries(range(count).map((index) => [`group${index % 50}.setting${index}`, `${value} of ${index}`]));

/** One kept-alive connection per caller, and less overhead than fetch. */
class Caller {
  private readonly agent = new Agent({ keepAlive: true });
  private readonly revisions = new Map<string, number>();

  constructor(private readonly platform: Platform) {}

  send(path: string, body?: object): Promise<void> {
    const { url, token } = this.platform;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    return new Promise((resolve, reject) =>
      request(`${url}/api/v1${path}`, { method: body ? 'POST' : 'GET', headers, agent: this.agent }, (response) => {
        if (response.statusCode! >= 300) reject(new Error(`${path} answered ${response.statusCode}`));
        response.resume().on('end', resolve);
      })
        .on('error', reject)
        .end(body && JSON.stringify(body)),
    );
  }

  publish(context: string, set: (value: string) => Record<string, string>): Promise<void> {
    const baseRevision = this.revisions.get(context) ?? 0;
    this.revisions.set(context, baseRevision + 1);
    return this.send(`/config/${context}/releases`, { baseRevision, set: set(`value ${baseRevision}`) });
  }
}

async function timesOf(rounds: number, action: () => Promise<unknown>): Promise<number[]> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    await action();
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}

function summary(times: number[]): string {
  const at = (share: number) => times[Math.ceil(times.length * share) - 1].toFixed(times[0] < 10 ? 1 : 0);
  return times.length < REQUESTS ? at(0.5) : `${at(0.5)} / ${at(0.99)}`;
}

/** Instances are persistent here, so that they are still there when start-up is timed. */
async function register(platform: Platform, size: Size): Promise<void> {
  const client = await connect(platform.connectString);
  const counts = [
    ['big', size.inOneService],
    ...range(size.services).map((at) => [`service-${at}`, size.instancesEach]),
  ];
  for (const [service, count] of counts as [string, number][]) {
    await ensurePath(client, `/services/${service}`);
    const creates = range(count).map((index) => {
      const [id, address] = [crypto.randomUUID(), `10.0.${index >> 8}.${index & 255}`];
      const record = {
        service,
        id,
        address,
        port: 8080,
        secure: false,
        metadata: { zone: 'a' },
        registeredAt: Date.now(),
      };
      return client.create(`/services/${service}/${id}`, encodeInstance(record));
    });
    await Promise.all(creates);
  }
  await client.close();
}

async function measure(size: Size): Promise<Record<string, string>> {
  const platform = await startPlatform();
  try {
    const caller = new Caller(platform);
    const results: Record<string, string> = {};
    await register(platform, size);
    await caller.publish('big', (value) => keysOf(size.keys, value));
    for (const at of range(size.contexts)) await caller.publish(`app-${at}`, (value) => keysOf(20, value));

    const each = Math.ceil(size.auditRows / WRITERS);
    const write = (at: number) => timesOf(each, () => caller.publish(`busy-${at}`, (value) => ({ key: value })));
    const [streamMs] = await timesOf(1, async () => {
      await Promise.all(range(WRITERS).map(write));
      await caller.send('/audit');
    });
    results[`Releases per second, ${WRITERS} writers`] = ((each * WRITERS * 1000) / streamMs).toFixed(0);

    const publishOne = () => caller.publish('big', (value) => keysOf(1, value));
    results['Publish one key of the largest context'] = summary(await timesOf(REQUESTS, publishOne));
    const publishAll = () => caller.publish('big', (value) => keysOf(size.keys, value));
    results['Publish all of its keys'] = summary(await timesOf(SLOW_ROUNDS, publishAll));
    for (const path of [
      ...['/config/big', '/config', '/config/busy-0/releases', '/services', '/services?q=7&sort=total'],
      ...['/services/big/instances', '/services/big/instances?q=10.0.3', '/sessions', '/overview'],
      ...['/znodes/children?path=/services/big', '/audit', '/audit?actor=admin-token', '/audit?q=setting7'],
    ]) {
      results[`GET ${path}`] = summary(await timesOf(REQUESTS, () => caller.send(path)));
    }

    const starts: number[] = [];
    while (starts.length < SLOW_ROUNDS) {
      await platform.kill('SIGTERM');
      starts.push(...(await timesOf(1, () => platform.start())));
    }
    results['quorate start, until ready'] = summary(starts.sort((a, b) => a - b));
    results['quorate --version'] = summary(await timesOf(SLOW_ROUNDS, () => startQuorate(['--version']).exited));
    return results;
  } finally {
    await platform.stop();
  }
}

const small = await measure(SIZES.small);
const large = await measure(SIZES.large);
console.log('Milliseconds: the median, and after it the 99th percentile.', SIZES);
console.table(Object.fromEntries(Object.keys(small).map((row) => [row, { small: small[row], large: large[row] }])));
