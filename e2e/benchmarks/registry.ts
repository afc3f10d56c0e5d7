// Times how long a crashed or frozen instance stays among a subscriber's `up`, on Quorate's server and on Apache
// ZooKeeper, each one member with stock timing and the SDK's default session. Then it times the picker.
import { setTimeout as pause } from 'node:timers/promises';
import { type InstanceList, type PickOptions, Quorate } from '@quorate/sdk';
import { startProvider } from '../support/provider';
import { waitUntil } from '../support/wait';
import type { Bench } from './harness/bench';
import { addService } from './harness/fixtures';
import { counted, median, percentile, range } from './harness/timing';
import { noteIfAlone, products, withClusters } from './server/cluster';

/** A third of the SDK's session timeout. */
const PING_INTERVAL_MS = 10_000 / 3;
const PICK_MS = 50;

function whenNotUp(list: InstanceList, id: string): Promise<number> {
  return new Promise((resolve) =>
    list.onChange(() => list.up.some((instance) => instance.id === id) || resolve(performance.now())),
  );
}

/** The signals are spread over a ping interval, since silence counts from the last ping. The first is the worst case. */
async function detectionTimes(connect: string, signal: NodeJS.Signals, count: number): Promise<number[]> {
  const subscriber = await Quorate.connect(connect);
  const service = signal.toLowerCase();
  const list = await subscriber.discover(service);
  const providers = [];
  try {
    const rounds: Promise<number>[] = [];
    for (const round of range(count)) {
      const id = `${round}`;
      const provider = await startProvider({ connect, service, id });
      providers.push(provider);
      await waitUntil('it is up', () => list.up.some((instance) => instance.id === id));
      await pause((round / count) * PING_INTERVAL_MS);
      const noticed = whenNotUp(list, id);
      const start = performance.now();
      provider.signal(signal);
      rounds.push(noticed.then((end) => end - start));
      // The next process must not start while a quick detection is being timed.
      await Promise.race([noticed, pause(500)]);
    }
    return await Promise.all(rounds);
  } finally {
    await Promise.all([subscriber.close(), ...providers.map((provider) => provider.kill())]);
  }
}

async function timePicker(bench: Bench, quorate: Quorate, count: number): Promise<void> {
  const service = `service-${count}`;
  await addService(quorate.client, service, count, (index) => ({
    weight: `${1 + (index % 5)}`,
    zone: `zone-${index % 3}`,
    version: `${index % 2}`,
  }));
  const list = await quorate.discover(service);
  const kinds: Record<string, (index: number) => PickOptions | undefined> = {
    'round robin': () => undefined,
    random: () => ({ strategy: 'random' }),
    hash: (index) => ({ key: `user-${index}` }),
    'round robin with a filter and a zone': () => ({ metadata: { version: '1' }, zone: 'zone-1' }),
  };
  for (const [name, optionsFor] of Object.entries(kinds)) {
    const rates = range(bench.size(5, 1)).map(() => {
      const start = performance.now();
      let picks = 0;
      while (picks % 1000 !== 0 || performance.now() - start < PICK_MS) list.pick(optionsFor(picks++));
      return Math.round(picks / ((performance.now() - start) / 1000));
    });
    bench.record(`One of ${counted(count)}, ${name}`, median(rates), '/s');
  }
}

export function run(bench: Bench): Promise<void> {
  noteIfAlone(bench);
  return withClusters(products(), 1, async (clusters) => {
    const connectStrings = clusters.map(({ ensemble }) => ensemble.connectString);
    bench.section("Until a failed instance leaves a subscriber's up", clusters[1]?.product.name);
    for (const [fault, signal] of [
      ['Killed', 'SIGKILL'],
      ['Frozen', 'SIGSTOP'],
    ] as const) {
      bench.progress('waiting for sessions to expire');
      // Both servers at once, as this is nearly all waiting.
      const times = await Promise.all(
        connectStrings.map((connect) => detectionTimes(connect, signal, bench.size(5, 1))),
      );
      bench.compare(`${fault}, median`, times.map(median), 'ms');
      bench.compare(
        `${fault}, at worst`,
        times.map((all) => percentile(all, 1)),
        'ms',
      );
    }

    bench.section('Picking among weighted instances');
    const quorate = await Quorate.connect(connectStrings[0]);
    for (const count of [10, bench.size(5000, 500)]) await timePicker(bench, quorate, count);
    await quorate.close();
  });
}
