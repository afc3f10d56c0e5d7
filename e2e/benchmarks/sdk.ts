// What an application sees of the whole platform: start-up, releases and instances that join.
import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { TreeCache } from '@quorate/client';
import { DEFAULT_MAX_FRAME_BYTES, FrameDecoder, Xid } from '@quorate/protocol';
import { ACKS_ROOT, ackStatus, type ConfigSchema, parseAck, Quorate } from '@quorate/sdk';
import { z } from 'zod';
import { type Platform, startPlatform } from '../support/platform';
import { waitUntil } from '../support/wait';
import type { Bench } from './harness/bench';
import { Caller } from './harness/caller';
import { addInstance, addService, configKeys } from './harness/fixtures';
import { counted, elapsedMs, median, medianOf, repeat } from './harness/timing';

const KEYS_PER_RELEASE = 2000;
/** By then the listeners have acknowledged a release and saved it to disk. */
const REST_MS = 1500;

function nextChange(view: { onChange(listener: () => void): () => void }): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = view.onChange(() => {
      unsubscribe();
      resolve();
    });
  });
}

async function publishKeys(caller: Caller, app: string, count: number): Promise<void> {
  const entries = Object.entries(configKeys(count, 'first'));
  while (entries.length > 0) await caller.publish(app, () => Object.fromEntries(entries.splice(0, KEYS_PER_RELEASE)));
}

async function startUpMs(
  { connectString }: Platform,
  app: string,
  keys: number,
  schema?: ConfigSchema,
): Promise<number> {
  const start = performance.now();
  const quorate = await Quorate.connect(connectString);
  const [config] = await Promise.all([
    quorate.config({ app, profile: 'prod', schema }),
    quorate.register({ service: app, port: 80 }),
  ]);
  const ms = performance.now() - start;
  if (config.current.get(`group${(keys - 1) % 50}.key${keys - 1}`) === undefined) throw new Error('A key is missing');
  await quorate.close();
  return ms;
}

/** Each listener has a session of its own. All share this process, so the time includes the work of them all. */
async function releaseMs(
  platform: Platform,
  caller: Caller,
  app: string,
  listeners: number,
  rounds: number,
  restMs = 0,
) {
  const sdks = await repeat(listeners, () => Quorate.connect(platform.connectString));
  const configs = await Promise.all(sdks.map((quorate) => quorate.config({ app })));
  const ms = await medianOf(rounds, async () => {
    if (restMs > 0) await pause(restMs);
    const value = crypto.randomUUID();
    const heard = Promise.all(configs.map(nextChange));
    const published = caller.publish(app, () => ({ 'group0.key0': value }));
    const untilHeard = await elapsedMs(() => Promise.race([heard, published.then(() => heard)]));
    await published;
    if (configs.some(({ current }) => current.get('group0.key0') !== value)) throw new Error('A listener is behind');
    return untilHeard;
  });
  await Promise.all(sdks.map((quorate) => quorate.close()));
  return ms;
}

/** From the call that publishes until the tree shows that every listener has applied it. */
async function acknowledgedMs(platform: Platform, caller: Caller, app: string, listeners: number, rounds: number) {
  const sdks = await repeat(listeners, () => Quorate.connect(platform.connectString));
  const [config] = await Promise.all(sdks.map((quorate) => quorate.config({ app })));
  const applied = new Set<string>();
  const target = { context: app, revision: config.current.revisions[app] };
  await TreeCache.open(sdks[0].client, `${ACKS_ROOT}/${app}`, {
    onChange(changes) {
      for (const { path, after } of changes) {
        const ack = after && parseAck(path, after);
        if (ack && ackStatus(ack, target) === 'applied') applied.add(path);
      }
    },
  });
  const untilAll = () => waitUntil('all have acknowledged', () => applied.size === listeners);
  await untilAll();
  const ms = await medianOf(rounds, () => {
    applied.clear();
    target.revision++;
    return elapsedMs(() => caller.publish(app, () => ({ 'group0.key0': crypto.randomUUID() })).then(untilAll));
  });
  await Promise.all(sdks.map((quorate) => quorate.close()));
  return ms;
}

/** A relay that counts a client's requests, other than pings, and the bytes that it gets. */
async function startMeter({ connectString }: Platform) {
  const [host, port] = connectString.split(':');
  const counts = { requests: 0, bytes: 0 };
  const relay = createServer({ noDelay: true }, (client) => {
    const server = connect({ host, port: Number(port), noDelay: true });
    const frames = new FrameDecoder(DEFAULT_MAX_FRAME_BYTES);
    client.pipe(server).pipe(client);
    client.on('error', () => server.destroy());
    server.on('error', () => client.destroy());
    server.on('data', (chunk) => (counts.bytes += chunk.length));
    client.on('data', (chunk) => {
      frames.feed(chunk);
      for (let frame; (frame = frames.next());) if (frame.int() !== Xid.Ping) counts.requests++;
    });
  });
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  return { counts, connectString: `127.0.0.1:${(relay.address() as AddressInfo).port}`, close: () => relay.close() };
}

async function timeJoin(bench: Bench, platform: Platform, count: number, rounds: number): Promise<void> {
  const service = `service-${count}`;
  const provider = await Quorate.connect(platform.connectString);
  await addService(provider.client, service, count);
  const discoverMs = await medianOf(rounds, async () => {
    const quorate = await Quorate.connect(platform.connectString);
    const ms = await elapsedMs(async () => {
      const { up } = await quorate.discover(service);
      if (up.length !== count) throw new Error(`Found ${up.length} of ${count} instances`);
    });
    await quorate.close();
    return ms;
  });
  bench.record(`Discover ${counted(count)} instances`, discoverMs, 'ms');

  const meter = await startMeter(platform);
  const subscriber = await Quorate.connect(meter.connectString);
  const list = await subscriber.discover(service);
  // The subscriber lists itself as a consumer in the background, which is no part of a join.
  while (meter.counts.requests > 0) {
    meter.counts.requests = 0;
    await pause(200);
  }
  const joins = await repeat(rounds, async (round) => {
    Object.assign(meter.counts, { requests: 0, bytes: 0 });
    const ms = await elapsedMs(() =>
      Promise.all([nextChange(list), addInstance(provider.client, service, count + round)]),
    );
    if (list.up.length !== count + round + 1) throw new Error('The new instance is not in the list');
    return { ms, ...meter.counts };
  });
  const typical = (field: keyof (typeof joins)[0]): number => median(joins.map((join) => join[field]));
  bench.record(`One joins ${counted(count)}, until a subscriber has it`, typical('ms'), 'ms');
  bench.record(`One joins ${counted(count)}, what each subscriber asks for`, typical('requests'), 'reads', 1);
  bench.record(`One joins ${counted(count)}, what each subscriber receives`, typical('bytes'), 'bytes');
  await Promise.all([subscriber.close(), provider.close()]);
  meter.close();
}

export async function run(bench: Bench): Promise<void> {
  const rounds = bench.size(15, 3);
  const platform = await startPlatform();
  try {
    const caller = new Caller(platform);
    bench.section('SDK start-up, until registered with config loaded');
    for (const keys of bench.size([10, 1000, 20_000], [10, 1000])) {
      await publishKeys(caller, `app-${keys}`, keys);
      const ms = await medianOf(rounds, () => startUpMs(platform, `app-${keys}`, keys));
      bench.record(`${counted(keys)} keys`, ms, 'ms', keys <= 1000 ? 50 : undefined);
    }
    const schema = z.record(z.string(), z.record(z.string(), z.string().min(1)));
    const typedMs = await medianOf(rounds, () => startUpMs(platform, 'app-1000', 1000, schema));
    bench.record('1,000 keys, through a schema', typedMs, 'ms', 50);

    bench.section('A release of one key through the HTTP API, until the last has it');
    await publishKeys(caller, 'app-100', 100);
    bench.record('One listener, 100 keys', await releaseMs(platform, caller, 'app-100', 1, rounds * 3), 'ms', 10);
    bench.record('One listener, 1,000 keys', await releaseMs(platform, caller, 'app-1000', 1, rounds * 3), 'ms', 10);
    const listeners = bench.size(1000, 100);
    const singleMs = await releaseMs(platform, caller, 'app-100', listeners, rounds, bench.size(REST_MS, 1));
    bench.record(`${counted(listeners)} listeners, 100 keys`, singleMs, 'ms', 150);
    const burstMs = await releaseMs(platform, caller, 'app-100', listeners, rounds);
    bench.record(`${counted(listeners)} listeners, each release right after the last`, burstMs, 'ms', 150);
    const ackMs = await acknowledgedMs(platform, caller, 'app-100', listeners, 3);
    bench.record(`${counted(listeners)} listeners, until all have acknowledged`, ackMs, 'ms');

    bench.section('Discovery');
    for (const count of bench.size([10, 5000], [10, 500])) await timeJoin(bench, platform, count, rounds);
  } finally {
    await platform.stop();
  }
}
