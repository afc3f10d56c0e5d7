// One member with ten million znodes and no heap flag: it loads, serves, takes a snapshot and restarts.
import { randomBytes } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { CreateMode } from '@quorate/protocol';
import type { Bench } from './harness/bench';
import { counted, elapsedMs, percentile } from './harness/timing';
import { type Cluster, quorate, withClusters } from './server/cluster';
import { DataSet } from './server/data-set';
import { Loop } from './server/drivers';
import { openLinks } from './server/link';
import { create, setData } from './server/requests';
import { measureLoad } from './server/throughput';

const STALL_TARGET_MS = 20;
/** The files that a snapshot makes obsolete are removed within this time after it. */
const PURGE_MS = 1000;
const STEPS_PER_SESSION = 50_000;

const filesOf = ({ members }: Cluster): string[] => readdirSync(members[0].dataDir, { recursive: true }).map(String);
const snapshotsOf = (cluster: Cluster): string[] => filesOf(cluster).filter((name) => /snapshot\.\d+$/.test(name));
const hasDraft = (cluster: Cluster): boolean => filesOf(cluster).some((name) => name.endsWith('.tmp'));

async function draftsEnd(cluster: Cluster): Promise<void> {
  while (hasDraft(cluster)) await pause(10);
}

/** Grows the log until the server starts a snapshot of its own accord, while one session reads and one writes. */
async function timeStalls(bench: Bench, cluster: Cluster, data: DataSet): Promise<void> {
  await draftsEnd(cluster);
  const links = await openLinks(cluster.members, 3);
  const [filler, ...probes] = links;
  const loops = probes.map((link, writeEvery) => new Loop(link, data.mix(0, 5000, writeEvery), 1));
  const probeDuring = async (when: string, work: () => Promise<unknown>, target?: number): Promise<void> => {
    const latencies: number[][] = [[], []];
    let going = true;
    const probing = loops.map((loop, at) => loop.run(() => going, latencies[at]));
    await Promise.all([work().finally(() => (going = false)), ...probing]);
    bench.record(`Longest read ${when}`, percentile(latencies[0], 1), 'ms', target);
    bench.record(`Longest write ${when}`, percentile(latencies[1], 1), 'ms', target);
  };
  await probeDuring('in two seconds without a snapshot', () => pause(2000));

  const ballast = randomBytes(50_000);
  await filler.ask(create('/ballast', ballast, CreateMode.Ephemeral));
  // The probes run from before the snapshot, so that they see its first moment too.
  await probeDuring(
    'up to and during a snapshot',
    async () => {
      const before = snapshotsOf(cluster);
      let lengthMs = 0;
      while (snapshotsOf(cluster).every((name) => before.includes(name))) {
        await filler.ask(setData('/ballast', ballast));
        lengthMs = await elapsedMs(() => draftsEnd(cluster));
      }
      bench.record('Length of the snapshot', lengthMs, 'ms');
      await pause(PURGE_MS);
    },
    STALL_TARGET_MS,
  );
  for (const link of links) link.destroy();
}

export function run(bench: Bench): Promise<void> {
  const data = new DataSet('/many', bench.size(10_000_000, 500_000));
  return withClusters([quorate()], 1, async ([cluster]) => {
    bench.section(`One member, ${counted(data.nodes)} znodes of ${data.value.length} bytes`);
    const onProgress = (made: number) => made % (data.nodes / 5) === 0 && bench.progress(`${counted(made)} znodes`);
    bench.record(
      'Creates, from one client',
      (data.nodes * 1000) / (await elapsedMs(() => data.fill(cluster, onProgress))),
      '/s',
    );
    bench.record('Resident memory', cluster.residentMb(), 'MB');
    await draftsEnd(cluster);
    bench.record('Restart after a kill', await cluster.restartMs(), 'ms');
    bench.record('Resident memory after it', cluster.residentMb(), 'MB');
    for (const [writeEvery, name] of ['Reads, pipelined', 'Writes, pipelined'].entries()) {
      const steps = (session: number) => data.mix(session, STEPS_PER_SESSION, writeEvery);
      const [rate] = await measureLoad(
        [cluster],
        { name, data, sessions: 8, inFlight: 64, steps },
        3,
        bench.size(1, 0.1),
      );
      bench.record(name, rate, '/s');
    }
    await timeStalls(bench, cluster, data);
  });
}
