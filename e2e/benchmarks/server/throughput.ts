import { epochOf } from '@quorate/client';
import type { Bench } from '../harness/bench';
import { counted, median, percentile, repeat, takeTurns } from '../harness/timing';
import { type Cluster, products, withClusters } from './cluster';
import { type DataSet, logIn } from './data-set';
import { Loop, preparePush, runLoops } from './drivers';
import { type Link, openLinks } from './link';
import { type Load, MAIN_LOADS, otherShapes, type Targets, usual, warmUp } from './loads';
import { sync } from './requests';

export interface Ratio {
  load: string;
  members: number;
  ratio: number;
}

const PUSH_TARGETS: Targets = { 1: 1.15, 3: 1.4 };
/** One push can take twice as long as the next, on either server. */
const PUSHES_PER_ROUND = 11;

type Prepare = (links: Link[]) => Promise<() => Promise<number>>;

/** Each cluster's figure. The sessions last through all rounds, so no round pays for opening them. */
async function contest(clusters: Cluster[], sessions: number, rounds: number, prepare: Prepare): Promise<number[]> {
  const epochs = async () => `${await Promise.all(clusters.map(async (one) => epochOf(await one.status('Zxid'))))}`;
  const links = await repeat(clusters.length, async (at) => openLinks(await clusters[at].followersFirst(), sessions));
  await Promise.all(links.flat().map((link) => link.ask(sync)));
  const epochsBefore = await epochs();
  const figures = await takeTurns(rounds, await Promise.all(links.map(prepare)));
  await Promise.all(links.flat().map((link) => link.close()));
  if ((await epochs()) !== epochsBefore) throw new Error('The load caused an election');
  return figures;
}

export function measureLoad(clusters: Cluster[], load: Load, rounds: number, seconds: number): Promise<number[]> {
  return contest(clusters, load.sessions, rounds, async (links) => {
    if (load.data.guarded) await Promise.all(links.map((link) => link.ask(logIn)));
    const loops = links.map((link, session) => new Loop(link, load.steps(session), load.inFlight));
    return async () => {
      const { perSecond, latenciesMs } = await runLoops(loops, seconds);
      return load.percentile ? percentile(latenciesMs, load.percentile) : perSecond;
    };
  });
}

function measurePush(clusters: Cluster[], watchers: number, rounds: number): Promise<number[]> {
  return contest(clusters, watchers + 1, rounds, async ([writer, ...others]) => {
    const push = await preparePush(writer, others, usual.pathOf(0), usual.value);
    return async () => median(await repeat(PUSHES_PER_ROUND, push));
  });
}

/** Gives the ratios of the main loads. */
export function timeLoads(bench: Bench, members: 1 | 3): Promise<Ratio[]> {
  const rounds = bench.size(3, 1);
  const seconds = bench.size(bench.options.seconds, 0.05);
  const title = members === 1 ? 'One member' : 'Three members';
  return withClusters(products(), members, async (clusters) => {
    const filled = new Set<DataSet>();
    const measure = async (load: Load, roundCount = rounds, roundSeconds = seconds): Promise<number[]> => {
      if (!filled.has(load.data)) for (const cluster of clusters) await load.data.fill(cluster);
      filled.add(load.data);
      return measureLoad(clusters, load, roundCount, roundSeconds);
    };
    const report = async (load: Load) =>
      bench.compare(load.name, await measure(load), load.percentile ? 'ms' : '/s', load.targets?.[members]);
    const ratios: Ratio[] = [];
    const keep = (load: string, ratio?: number) => ratio !== undefined && ratios.push({ load, members, ratio });

    bench.section(title, clusters[1]?.product.name);
    bench.progress('warming up, for the compilers of both runtimes');
    await measure(warmUp, 1, seconds * 8 * Math.sqrt(members));
    for (const load of MAIN_LOADS) keep(load.name, await report(load));
    const watchers = bench.size(2000, 200);
    const push = `Push to ${counted(watchers)} watchers`;
    keep(push, bench.compare(push, await measurePush(clusters, watchers, rounds), 'ms', PUSH_TARGETS[members]));

    bench.section(`${title}, other shapes, pipelined`, clusters[1]?.product.name);
    for (const load of otherShapes(bench.size(200_000, 5000))) await report(load);
    return ratios;
  });
}
