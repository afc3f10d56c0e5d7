// Times how long a crashed or frozen instance stays among a subscriber's `up`, on Quorate's server and on Apache
// ZooKeeper, each one member with stock timing and the SDK's default session. Then it times the picker.
import { setTimeout as pause } from 'node:timers/promises';
import { ensurePath } from '@quorate/client';
import { encodeInstance, type InstanceList, type PickOptions, Quorate } from '@quorate/sdk';
import { startEnsemble } from '../support/ensemble';
import { startProvider } from '../support/provider';
import { waitUntil } from '../support/wait';
import { startZooKeeper } from '../support/zookeeper';

const ROUNDS = 9;
/** A third of the SDK's session timeout. */
const PING_INTERVAL_MS = 10_000 / 3;
const PICK_MS = 200;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);
const ascending = (values: number[]): number[] => values.sort((first, second) => first - second);

function whenNotUp(list: InstanceList, id: string): Promise<number> {
  return new Promise((resolve) =>
    list.onChange(() => list.up.some((instance) => instance.id === id) || resolve(performance.now())),
  );
}

/** The signals are spread over a ping interval, since silence counts from the last ping. The first is the worst case. */
async function timeDetection(label: string, connect: string, subscriber: Quorate, signal: NodeJS.Signals) {
  const service = signal.toLowerCase();
  const list = await subscriber.discover(service);
  const providers = [];
  try {
    const rounds: Promise<number>[] = [];
    for (const round of range(ROUNDS)) {
      const id = `${round}`;
      const provider = await startProvider({ connect, service, id });
      providers.push(provider);
      await waitUntil('it is up', () => list.up.some((instance) => instance.id === id));
      await pause((round / ROUNDS) * PING_INTERVAL_MS);
      const noticed = whenNotUp(list, id);
      const start = performance.now();
      provider.signal(signal);
      rounds.push(noticed.then((end) => end - start));
      // The next process must not start while a quick detection is being timed.
      await Promise.race([noticed, pause(500)]);
    }
    const times = ascending(await Promise.all(rounds));
    const [median, worst] = [times[ROUNDS >> 1], times[ROUNDS - 1]].map((ms) => ms.toFixed(1).padStart(9));
    console.log(
      `${`${label}: ${signal} until it leaves a subscriber's up`.padEnd(62)}${median} ms, at worst${worst} ms`,
    );
  } finally {
    await Promise.all(providers.map((provider) => provider.kill()));
  }
}

async function timePicker(quorate: Quorate, count: number): Promise<void> {
  const service = `service-${count}`;
  await ensurePath(quorate.client, `/services/${service}`);
  await Promise.all(
    range(count).map((index) => {
      const metadata = { weight: `${1 + (index % 5)}`, zone: `zone-${index % 3}`, version: `${index % 2}` };
      const record = { service, id: `${index}`, address: '10.0.0.1', port: 1 + index, secure: false, registeredAt: 1 };
      return quorate.client.create(`/services/${service}/${index}`, encodeInstance({ ...record, metadata }));
    }),
  );
  const list = await quorate.discover(service);
  const kinds: Record<string, (index: number) => PickOptions | undefined> = {
    'round robin': () => undefined,
    random: () => ({ strategy: 'random' }),
    hash: (index) => ({ key: `user-${index}` }),
    'round robin with a filter and a zone': () => ({ metadata: { version: '1' }, zone: 'zone-1' }),
  };
  for (const [name, optionsFor] of Object.entries(kinds)) {
    const rates = range(ROUNDS).map(() => {
      const start = performance.now();
      let picks = 0;
      while (picks % 1000 !== 0 || performance.now() - start < PICK_MS) list.pick(optionsFor(picks++));
      return Math.round(picks / ((performance.now() - start) / 1000));
    });
    console.log(
      `${`Pick one of ${count} weighted: ${name}`.padEnd(62)}${`${ascending(rates)[ROUNDS >> 1]}`.padStart(9)}/s`,
    );
  }
}

const servers = {
  Quorate: () => startEnsemble({ voters: 1 }),
  ZooKeeper: () => startZooKeeper({ tickTime: 2000, minSessionTimeout: 4000, maxSessionTimeout: 40_000 }),
};
for (const [label, start] of Object.entries(servers)) {
  const server = await start();
  try {
    const subscriber = await Quorate.connect({ connect: server.connectString, cacheDir: false });
    try {
      for (const signal of ['SIGKILL', 'SIGSTOP'] as const) {
        await timeDetection(label, server.connectString, subscriber, signal);
      }
      if (label === 'Quorate') for (const count of [10, 5000]) await timePicker(subscriber, count);
    } finally {
      await subscriber.close();
    }
  } finally {
    await server.stop();
  }
}
