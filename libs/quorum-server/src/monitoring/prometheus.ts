import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Address, Listener } from '@quorate/host';
import { LATENCY_BUCKETS, LATENCY_UNIT_MS } from '../clients/traffic';
import { type Described, modeOf } from './described';
import { measure } from './measurements';
import { type FileDescriptors, fileDescriptors } from './system';

const ROLES = ['standalone', 'leader', 'follower', 'observer', 'read-only', 'looking'];
const MAX_CONNECTIONS = 64;
const IDLE_TIMEOUT_MS = 120_000;

/** What follows the family's name, such as a suffix and labels, and the value. */
type Sample = [rest: string, value: number];

function family(name: string, type: string, help: string, samples: number | Sample[]): string {
  const lines = (typeof samples === 'number' ? [['', samples]] : samples).map(
    ([rest, value]) => `${name}${rest} ${value}\n`,
  );
  return lines.length === 0 ? '' : `# HELP ${name} ${help}\n# TYPE ${name} ${type}\n${lines.join('')}`;
}

function latencySamples({ clients: { traffic } }: Described): Sample[] {
  let below = 0;
  const buckets = Array.from(traffic.histogram, (count, index): Sample => {
    const bound = index === LATENCY_BUCKETS ? '+Inf' : (2 ** index * LATENCY_UNIT_MS) / 1000;
    return [`_bucket{le="${bound}"}`, (below += count)];
  });
  return [...buckets, ['_sum', traffic.totalMs / 1000], ['_count', traffic.samples]];
}

function* quotaFamilies({ clients }: Described): Iterable<string> {
  const quotas = [...clients.tree.quotas.byPath.values()].map((quota) => ({
    quota,
    label: `path="${quota.path.replace(/[\\"]/g, '\\$&')}"`,
  }));
  const units = [
    ['znodes', 'count', 'softCount', 'hardCount'],
    ['bytes', 'bytes', 'softBytes', 'hardBytes'],
  ] as const;
  for (const [unit, used, soft, hard] of units) {
    const use = quotas.map(({ quota, label }): Sample => [`{${label}}`, quota[used]]);
    const limits = quotas.flatMap(({ quota, label }): Sample[] => [
      [`{${label},limit="soft"}`, quota.limits?.[soft] ?? Infinity],
      [`{${label},limit="hard"}`, quota.limits?.[hard] ?? Infinity],
    ]);
    const set = limits.filter(([, limit]) => limit !== Infinity);
    yield family(`quorate_quota_used_${unit}`, 'gauge', `The ${unit} in a subtree that has a quota.`, use);
    yield family(`quorate_quota_limit_${unit}`, 'gauge', `The limits on the ${unit} in a subtree.`, set);
  }
}

function* families(server: Described, descriptors: FileDescriptors | null): Iterable<string> {
  // Untyped, because ZooKeeper's names break the rules that Prometheus has for the names of gauges and counters.
  for (const [name, value, help] of measure(server, descriptors)) yield family(name, 'untyped', help, value);
  const mode = modeOf(server);
  const roles = ROLES.map((role): Sample => [`{role="${role}"}`, Number(role === mode)]);
  yield family('quorate_role', 'gauge', '1 for the role that this member has.', roles);
  yield family(
    'quorate_serving',
    'gauge',
    '1 while this member has a quorum and takes writes.',
    Number(server.isServing),
  );
  yield family('quorate_epoch', 'gauge', 'It rises with every new leader.', server.member.status().currentEpoch);
  yield family(
    'quorate_request_duration_seconds',
    'histogram',
    'Latency of the sampled requests.',
    latencySamples(server),
  );
  yield* quotaFamilies(server);
  const { user, system } = process.cpuUsage();
  yield family('process_cpu_seconds_total', 'counter', 'User and system CPU time.', (user + system) / 1e6);
  yield family('process_resident_memory_bytes', 'gauge', 'Resident memory.', process.memoryUsage.rss());
  yield family('process_start_time_seconds', 'gauge', 'When the process started.', performance.timeOrigin / 1000);
}

/** Serves `GET /metrics`, also while the member has no quorum. */
export async function serveMetrics(server: Described, { host, port }: Address): Promise<Listener> {
  const http = createServer(({ method, url = '' }, response) => {
    if (url.split('?')[0] !== '/metrics') return void response.writeHead(404).end('The metrics are at /metrics.\n');
    if (method !== 'GET' && method !== 'HEAD') return void response.writeHead(405, { allow: 'GET, HEAD' }).end();
    fileDescriptors()
      .then((descriptors) => [...families(server, descriptors)].join(''))
      .then(
        (text) => response.writeHead(200, { 'content-type': 'text/plain; version=0.0.4; charset=utf-8' }).end(text),
        (error: Error) => response.writeHead(500).end(`${error.message}\n`),
      );
  });
  http.maxConnections = MAX_CONNECTIONS;
  http.timeout = IDLE_TIMEOUT_MS;
  await once(http.listen({ host: host || undefined, port }), 'listening');
  // A failed accept costs that one scrape.
  http.on('error', () => undefined);
  return { port: (http.address() as AddressInfo).port, close: () => http.close().closeAllConnections() };
}
