// Times the client and the SDK on small and large inputs, against the built server in a process of its own.
import { type Client, connect, ensurePath } from '@quorate/client';
import { encodeInstance, planRelease, Quorate, readContext } from '@quorate/sdk';
import peerLibrary from 'node-zookeeper-client';
import { startEnsemble } from '../support/ensemble';

const ROUNDS = 9;
const VALUE = Buffer.alloc(100);
const KEYS_PER_RELEASE = 5000;

const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

/** The median of several rounds, after one to warm up. A round may return its own time, to leave out its set-up. */
async function medianMs(round: (index: number) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (const index of range(ROUNDS + 1)) {
    const start = performance.now();
    const own = await round(index);
    times.push(typeof own === 'number' ? own : performance.now() - start);
  }
  return times.slice(1).sort((first, second) => first - second)[ROUNDS >> 1];
}

const report = (label: string, ms: number): void => console.log(`${label.padEnd(62)}${ms.toFixed(2).padStart(8)} ms`);

async function perSecond(count: number, inFlight: number, request: () => Promise<unknown>): Promise<number> {
  const ms = await medianMs(() =>
    Promise.all(
      range(inFlight).map(async () => {
        for (let done = 0; done < count; done += inFlight) await request();
      }),
    ),
  );
  return Math.round(count / (ms / 1000));
}

async function timeRequests(client: Client, connectString: string): Promise<void> {
  await client.create('/value', VALUE);
  const peer = peerLibrary.createClient(connectString);
  peer.connect();
  const viaPeer =
    (method: string, ...args: unknown[]) =>
    () =>
      new Promise((resolve, reject) =>
        peer[method](...args, (error, result) => (error ? reject(error) : resolve(result))),
      );
  const kinds = [
    ['getData', () => client.getData('/value'), viaPeer('getData', '/value')],
    ['setData', () => client.setData('/value', VALUE), viaPeer('setData', '/value', VALUE)],
  ] as const;
  for (const [name, ours, theirs] of kinds) {
    for (const [count, inFlight] of [
      [300, 1],
      [10_000, 1000],
    ]) {
      const rates = [await perSecond(count, inFlight, ours), await perSecond(count, inFlight, theirs)];
      console.log(`${name}, ${inFlight} at a time: ${rates[0]}/s; node-zookeeper-client: ${rates[1]}/s`);
    }
  }
  peer.close();
}

async function timeConfig(client: Client, connectString: string, keys: number, listeners: number): Promise<void> {
  const app = `app-${keys}-${listeners}`;
  const plan = async (set: [string, string][]) => {
    const base = await readContext(client, app);
    return planRelease(base, { revision: base.marker.revision + 1, set }).ops;
  };
  const entries = range(keys).map((index): [string, string] => [`group${index % 50}.key${index}`, `value ${index}`]);
  while (entries.length > 0) await client.multi(await plan(entries.splice(0, KEYS_PER_RELEASE)));

  const startUp = async () => {
    const start = performance.now();
    const quorate = await Quorate.connect({ connect: connectString });
    await Promise.all([quorate.register({ service: app, port: 80 }), quorate.config({ app, profile: 'prod' })]);
    const ms = performance.now() - start;
    await quorate.close();
    return ms;
  };
  if (listeners === 1) report(`Connect, register and load ${keys} keys`, await medianMs(startUp));

  const sdks = await Promise.all(range(listeners).map(() => Quorate.connect({ connect: connectString })));
  const configs = await Promise.all(sdks.map((quorate) => quorate.config({ app })));
  const deliver = async (round: number) => {
    const ops = await plan([['group0.key0', `round ${round}`]]);
    const heard = Promise.all(configs.map(nextChange));
    const start = performance.now();
    await Promise.all([client.multi(ops), heard]);
    return performance.now() - start;
  };
  report(`Release one of ${keys} keys, until ${listeners} listening have it`, await medianMs(deliver));
  await Promise.all(sdks.map((quorate) => quorate.close()));
}

async function timeInstances(client: Client, connectString: string, count: number): Promise<void> {
  const service = `service-${count}`;
  const add = (id: string) => {
    const record = {
      service,
      id,
      address: '10.0.0.1',
      port: 80,
      secure: false,
      metadata: {},
      registeredAt: Date.now(),
    };
    return client.create(`/services/${service}/${id}`, encodeInstance(record));
  };
  await ensurePath(client, `/services/${service}`);
  await Promise.all(range(count).map((index) => add(`${index}`)));
  const load = async () => {
    const quorate = await Quorate.connect({ connect: connectString });
    const start = performance.now();
    const { up } = await quorate.discover(service);
    const ms = performance.now() - start;
    await quorate.close();
    return up.length === count ? ms : Promise.reject(new Error(`Found ${up.length} of ${count} instances`));
  };
  report(`Discover ${count} instances`, await medianMs(load));

  const quorate = await Quorate.connect({ connect: connectString });
  const list = await quorate.discover(service);
  const join = (round: number) => Promise.all([nextChange(list), add(`new-${round}`)]).then(() => list.up);
  report(`One joins ${count} instances, until it is in the list`, await medianMs(join));
  await quorate.close();
}

function nextChange(view: { onChange(listener: () => void): () => void }): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = view.onChange(() => {
      unsubscribe();
      resolve();
    });
  });
}

const ensemble = await startEnsemble({ voters: 1 });
try {
  const { connectString } = ensemble;
  const client = await connect(connectString);
  await ensurePath(client, '/config');
  await timeRequests(client, connectString);
  for (const keys of [10, 1000, 20_000]) await timeConfig(client, connectString, keys, 1);
  await timeConfig(client, connectString, 100, 1000);
  for (const count of [10, 5000, 50_000]) await timeInstances(client, connectString, count);
  await client.close();
} finally {
  await ensemble.stop();
}
