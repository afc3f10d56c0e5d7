// Quorate's client beside the other ZooKeeper clients for Node, taking turns on one Quorate server.
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { connect } from '@quorate/client';
import pureLibrary from 'node-zookeeper-client';
import type { Bench } from './harness/bench';
import { counted, elapsedMs, takeTurns } from './harness/timing';
import { quorate, withClusters } from './server/cluster';

const PATH = '/value';
const PIPELINED_TARGET = 3;

/** The other clients take callbacks, and are not charged for a promise around them. */
type Done = (error?: unknown) => void;

interface Contender {
  name: string;
  getData(done: Done): void;
  setData(value: Buffer, done: Done): void;
  close(): unknown;
}

async function ours(connectString: string): Promise<Contender> {
  const client = await connect(connectString);
  await client.create(PATH);
  return {
    name: 'Quorate',
    getData: (done) => void client.getData(PATH).then(() => done(), done),
    setData: (value, done) => void client.setData(PATH, value).then(() => done(), done),
    close: () => client.close(),
  };
}

async function pure(connectString: string): Promise<Contender> {
  const client = pureLibrary.createClient(connectString);
  client.connect();
  await once(client, 'connected');
  return {
    name: 'node-zookeeper-client',
    getData: (done) => client.getData(PATH, done),
    setData: (value, done) => client.setData(PATH, value, done),
    close: () => client.close(),
  };
}

/** It compiles ZooKeeper's C client as it installs, which is why the project does not depend on it. */
async function native(bench: Bench, connectString: string): Promise<Contender[]> {
  const folder = resolve(bench.options.nativeClient);
  let ZooKeeper;
  try {
    ZooKeeper = createRequire(`${folder}/`)('zookeeper');
  } catch (error) {
    const reason = (error as Error).message.split('\n')[0];
    bench.note(
      `The npm package zookeeper is left out (${reason}). Install it in a folder, and name that with --native-client.`,
    );
    return [];
  }
  const client = new ZooKeeper({
    connect: connectString,
    timeout: 10_000,
    debug_level: ZooKeeper.constants.ZOO_LOG_LEVEL_ERROR,
  });
  client.init({});
  await once(client, 'connect');
  const reporting = (done: Done) => (code: number, message: string) => done(code === 0 ? null : new Error(message));
  return [
    {
      name: 'zookeeper',
      getData: (done) => client.a_get(PATH, false, reporting(done)),
      setData: (value, done) => client.a_set(PATH, value, -1, reporting(done)),
      close: () => client.close(),
    },
  ];
}

async function perSecond(count: number, inFlight: number, send: (done: Done) => void): Promise<number> {
  const all = () =>
    new Promise<void>((finish, fail) => {
      let answered = 0;
      const done: Done = (error) => {
        if (error) fail(error);
        else if (++answered === count) finish();
        else if (answered + inFlight <= count) send(done);
      };
      for (let sent = 0; sent < inFlight; sent++) send(done);
    });
  return (count * 1000) / (await elapsedMs(all));
}

export function run(bench: Bench): Promise<void> {
  return withClusters([quorate()], 1, async ([{ ensemble }]) => {
    const { connectString } = ensemble;
    const contenders = [await ours(connectString), await pure(connectString), ...(await native(bench, connectString))];
    bench.section('One client, beside the faster of the others', 'the other');
    const shapes = [
      { valueBytes: 100, inFlight: 1000, count: bench.size(20_000, 5000), target: PIPELINED_TARGET },
      { valueBytes: 100, inFlight: 1, count: bench.size(1000, 100) },
      { valueBytes: 10_000, inFlight: 100, count: bench.size(2000, 200), target: PIPELINED_TARGET },
    ];
    for (const { valueBytes, inFlight, count, target } of shapes) {
      const value = Buffer.alloc(valueBytes, 'v');
      const calls = {
        setData: (contender: Contender) => (done: Done) => contender.setData(value, done),
        getData: (contender: Contender) => contender.getData,
      };
      for (const [call, senderOf] of Object.entries(calls)) {
        const measures = contenders.map((contender) => () => perSecond(count, inFlight, senderOf(contender)));
        const [own, ...others] = await takeTurns(bench.size(5, 1), measures);
        const best = Math.max(...others);
        const name = `${call}, ${counted(valueBytes)} B, ${counted(inFlight)} at a time`;
        bench.compare(`${name} (${contenders[1 + others.indexOf(best)].name})`, [own, best], '/s', target);
      }
    }
    await Promise.all(contenders.map((contender) => contender.close()));
  });
}
