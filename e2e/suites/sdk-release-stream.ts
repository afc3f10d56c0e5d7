import { pathToFileURL } from 'node:url';
import { connect, isConnectionError } from '@quorate/client';
import { readStoredContext } from '@quorate/sdk';
import { Cluster, type Product } from '../benchmarks/server/cluster';
import { prepareEnsemble } from '../support/ensemble';
import { built } from '../support/files';
import { type Child, startNode } from '../support/processes';
import { waitUntil } from '../support/wait';
import { ORDERS, Publisher, PUBLISHER_AUTH } from './sdk-publisher';

const KEYS = 20;
const RELEASES_PER_LEADER = 15;

/** Every value of a release is its number, and each release also adds a key and removes one. */
const keysOf = (release: number) => Array.from({ length: KEYS }, (_, index) => `g${release + index}.key`);

function changeSet(release: number) {
  const value = `${release}`;
  const own = Object.fromEntries(keysOf(release).map((key) => [key, value]));
  return {
    orders: { ...own, [`g${release - 1}.key`]: null, password: { secret: value } },
    application: { shared: value },
  };
}

function startListener(connectString: string): Child {
  const script = `
    const { Quorate } = await import(${JSON.stringify(pathToFileURL(built('sdk.js')).href)});
    const config = await (await Quorate.connect({ cacheDir: false, sessionTimeoutMs: 30000 })).config({ app: 'orders' });
    const print = ({ values }) => console.log(JSON.stringify(values));
    print(config.current);
    config.onChange(print);`;
  const env = { QUORATE_CONNECT: connectString, QUORATE_CREDENTIAL: ORDERS.text };
  return startNode(['--input-type=module', '--eval', script], { env });
}

const snapshotsOf = ({ stdout }: Child) =>
  stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

export function describeReleaseStream(product: () => Product, kills: number) {
  const cleanups: (() => unknown)[] = [];
  afterAll(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
  });

  it('shows no listener half a change set or an older one while leaders are killed (complaints 10 and 11)', async () => {
    const ensemble = await prepareEnsemble();
    cleanups.push(ensemble.stop);
    const cluster = new Cluster(product(), ensemble);
    await cluster.start();
    const client = await connect(ensemble.connectString, { auth: PUBLISHER_AUTH, sessionTimeoutMs: 30_000 });
    cleanups.push(() => client.close());
    const publisher = await new Publisher(client).prepare();
    let last = 1;
    await publisher.release(changeSet(last));

    // One is tied to each member, and the last moves between them.
    const addresses = [...ensemble.members.map(({ address }) => address), ensemble.connectString];
    const listeners = addresses.map(startListener);
    cleanups.push(() => Promise.all(listeners.map((listener) => listener.kill())));
    const untilAllHave = (release: number) =>
      waitUntil(`all have release ${release}`, () =>
        listeners.every((one) => snapshotsOf(one).at(-1)?.shared >= release),
      );
    await untilAllHave(1);

    let isDone = false;
    const stream = (async () => {
      while (!isDone) {
        try {
          // Repeating one whose outcome is unknown changes no value.
          await publisher.release(changeSet(last + 1));
          last++;
        } catch (error) {
          if (!isConnectionError(error)) throw error;
        }
      }
    })();
    const untilMore = (count: number, from = last) =>
      Promise.race([stream, waitUntil('releases go on', () => last >= from + count)]);
    try {
      for (let kill = 0; kill < kills; kill++) {
        await untilMore(RELEASES_PER_LEADER);
        await (await ensemble.leader()).kill();
        await untilMore(RELEASES_PER_LEADER);
        await cluster.start();
      }
    } finally {
      isDone = true;
    }
    await stream;
    await untilAllHave(last);

    for (const snapshots of listeners.map(snapshotsOf)) {
      const releases = snapshots.map(({ shared }) => Number(shared));
      const whole = (release: number) =>
        Object.fromEntries([...keysOf(release), 'password', 'shared'].map((key) => [key, `${release}`]));
      expect(snapshots).toEqual(releases.map(whole));
      expect(releases).toEqual([...new Set(releases)].sort((first, second) => first - second));
      expect(releases.at(-1)).toBe(last);
      expect(releases.length).toBeGreaterThan(RELEASES_PER_LEADER / 3);
    }
    const { revision } = await readStoredContext(client, 'orders');
    await publisher.untilAcks(listeners.map(() => ({ applied: { revisions: { orders: revision } } })));
  });
}
