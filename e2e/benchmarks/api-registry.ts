// Times the registry's lists with 50,000 instances in 2,000 services, and how soon the API shows a kill -9 among them.
import { Agent, get } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { type Client, connect, ensurePath } from '@quorate/client';
import { encodeInstance } from '@quorate/sdk';
import { type Platform, startPlatform } from '../support/platform';
import { startProvider } from '../support/provider';
import { waitUntil } from '../support/wait';

const SERVICES = 2000;
const INSTANCES_EACH = 25;
const OUT_OF_SERVICE_EVERY = 100;
const REQUESTS = 300;
const KILLS = 20;

const ROUTES = [
  ...['/overview', '/services', '/services?q=7&sort=total', '/services?sort=trouble&order=desc'],
  ...['/services/service-7/instances', '/instances', '/instances?page=400', '/instances?q=10.3.'],
  ...['/instances?q=nothing', '/instances?status=not-up&sort=status', '/timeline', '/timeline?service=service-7'],
  ...['/timeline?q=nothing', '/timeline?kind=joined', '/timeline/chart', '/timeline/chart?service=service-7'],
  '/prometheus/targets',
];

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const agent = new Agent({ keepAlive: true });

function read({ url, token }: Platform, path: string): Promise<void> {
  return new Promise((resolve, reject) =>
    get(`${url}/api/v1${path}`, { headers: { authorization: `Bearer ${token}` }, agent }, (response) => {
      if (response.statusCode !== 200) reject(new Error(`${path} answered ${response.statusCode}`));
      response.resume().on('end', resolve);
    }).on('error', reject),
  );
}

async function timed(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

function percentiles(times: number[]): Record<string, number> {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => Number(sorted[Math.ceil(sorted.length * share) - 1].toFixed(1));
  return { median: at(0.5), p99: at(0.99), worst: at(1) };
}

async function register(client: Client): Promise<void> {
  for (const at of range(SERVICES)) {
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
    return await timed(async () => {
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

const platform = await startPlatform();
const client = await connect(platform.connectString, { sessionTimeoutMs: 40_000 });
try {
  const total = SERVICES * INSTANCES_EACH;
  const isRecorded = async () => Number((await platform.request('/timeline')).headers.get('x-total-count')) >= total;
  const loadMs = await timed(() => register(client).then(() => waitUntil('all have joined', isRecorded, 300_000)));
  console.log(
    `${total} instances in ${SERVICES} services were registered and on the timeline in ${loadMs.toFixed(0)} ms.`,
  );

  const results: Record<string, Record<string, number>> = {};
  for (const path of ROUTES) {
    const times: number[] = [];
    while (times.length < REQUESTS) times.push(await timed(() => read(platform, path)));
    results[`GET ${path}`] = percentiles(times);
  }
  const kills: number[] = [];
  for (const at of range(KILLS)) kills.push(await timeKill(platform, `service-${at}`));
  results['kill -9, until the event and the status'] = percentiles(kills);
  console.log('Milliseconds:');
  console.table(results);
} finally {
  agent.destroy();
  await client.close();
  await platform.stop();
}
