// Times the registry's lists with 50,000 instances in 2,000 services, and how soon the API shows a kill -9 among them.
import { setTimeout as pause } from 'node:timers/promises';
import { type Client, connect, ensurePath } from '@quorate/client';
import { encodeInstance } from '@quorate/sdk';
import { type Platform, startPlatform } from '../support/platform';
import { startProvider } from '../support/provider';
import { waitUntil } from '../support/wait';
import type { Bench } from './harness/bench';
import { Caller } from './harness/caller';
import { counted, elapsedMs, median, percentile, range, repeat, timesOf } from './harness/timing';

const INSTANCES_EACH = 25;
const OUT_OF_SERVICE_EVERY = 100;
const LIST_TARGET_MS = 50;

const ROUTES = [
  ...['/overview', '/services', '/services?q=7&sort=total', '/services?sort=trouble&order=desc'],
  ...['/services/service-7/instances', '/instances', '/instances?page=400', '/instances?q=10.3.'],
  ...['/instances?q=nothing', '/instances?status=not-up&sort=status', '/timeline', '/timeline?service=service-7'],
  ...['/timeline?q=nothing', '/timeline?kind=joined', '/timeline/chart', '/timeline/chart?service=service-7'],
  '/prometheus/targets',
];

async function register(client: Client, services: number): Promise<void> {
  for (const at of range(services)) {
    const service = `service-${at}`;
    await ensurePath(client, `/services/${service}`);
    const creates = range(INSTANCES_EACH).map((index) => {
      const status = (at * INSTANCES_EACH + index) % OUT_OF_SERVICE_EVERY === 0 ? 'OUT_OF_SERVICE' : 'UP';
      const metadata = { zone: `zone-${index % 3}`, version: '1.4.2', instance_status: status };
      const [id, address] = [crypto.randomUUID(), `10.${at >> 8}.${at & 255}.${index}`];
      const record = { service, id, address, port: 8080, secure: false, metadata, registeredAt: Date.now() };
      return client.create(`/services/${service}/${id}`, encodeInstance(record), { ephemeral: true });
    });
    await Promise.all(creates);
  }
}

/** From the signal until the stream has named the service, and a read that follows shows the instance as suspect. */
async function timeKill(platform: Platform, service: string): Promise<number> {
  const provider = await startProvider({ connect: platform.connectString, service, id: 'victim' });
  const stream = await platform.follow();
  try {
    await platform.get(`/services/${service}/instances/victim`);
    await pause(200);
    stream.events.length = 0;
    return await elapsedMs(async () => {
      provider.signal('SIGKILL');
      while (!stream.events.some((event) => event.topic === 'services' && event.names.includes(service)))
        await pause(1);
      const { status } = await platform.get(`/services/${service}/instances/victim`);
      if (status !== 'suspect') throw new Error(`After its event, the killed instance is ${status}`);
    });
  } finally {
    stream.close();
    await provider.kill();
  }
}

export async function run(bench: Bench): Promise<void> {
  const services = bench.size(2000, 100);
  const total = services * INSTANCES_EACH;
  const platform = await startPlatform();
  try {
    const client = await connect(platform.connectString, { sessionTimeoutMs: 40_000 });
    bench.section(`The API with ${counted(total)} instances in ${counted(services)} services`);
    const isRecorded = async () => Number((await platform.request('/timeline')).headers.get('x-total-count')) >= total;
    const load = () => register(client, services).then(() => waitUntil('all have joined', isRecorded, 300_000));
    bench.record('Register all, until they are on the timeline', await elapsedMs(load), 'ms');

    const caller = new Caller(platform);
    for (const path of ROUTES) {
      const times = await timesOf(bench.size(200, 10), () => caller.send(path));
      bench.record(`GET ${path}, 99th percentile`, percentile(times, 0.99), 'ms', LIST_TARGET_MS);
    }
    const kills = await repeat(bench.size(11, 2), (at) => timeKill(platform, `service-${at}`));
    bench.record('kill -9, until the event and the status, median', median(kills), 'ms');
    bench.record('kill -9, until the event and the status, at worst', percentile(kills, 1), 'ms');
    await client.close();
  } finally {
    await platform.stop();
  }
}
