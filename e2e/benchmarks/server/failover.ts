import { setTimeout as pause } from 'node:timers/promises';
import type { Address } from '@quorate/host';
import type { Bench } from '../harness/bench';
import { elapsedMs, median, repeat } from '../harness/timing';
import { type Cluster, products, withClusters } from './cluster';
import { Link } from './link';
import { usual, warmUp } from './loads';
import { setData } from './requests';
import { measureLoad } from './throughput';

const ATTEMPT_MS = 250;
const GIVE_UP_MS = 60_000;

/** Asks the members in turn, each time in a new session, until one acknowledges a write. */
async function nextWrite(members: Address[]): Promise<void> {
  const deadline = performance.now() + GIVE_UP_MS;
  for (let attempt = 0; ; attempt++) {
    const link = new Link(members[attempt % members.length]);
    const timer = setTimeout(() => link.destroy(), ATTEMPT_MS);
    try {
      return await (await link.openSession()).ask(setData(usual.pathOf(0), usual.value));
    } catch (cause) {
      if (performance.now() > deadline) throw new Error(`No write within ${GIVE_UP_MS} ms of the fault`, { cause });
      await pause(2);
    } finally {
      clearTimeout(timer);
      link.destroy();
    }
  }
}

async function outageMs(cluster: Cluster, signal: NodeJS.Signals): Promise<number> {
  await cluster.start();
  await measureLoad([cluster], warmUp, 1, 0.15);
  const [first, second, leader] = await cluster.followersFirst();
  const ms = await elapsedMs(async () => {
    leader.process.signal(signal);
    // A signal takes a moment, in which the old leader could still commit the write.
    await pause(2);
    await nextWrite([first, second]);
  });
  await leader.kill();
  return ms;
}

export function timeFailover(bench: Bench): Promise<void> {
  return withClusters(products(), 3, async (clusters) => {
    bench.section('Failover of three members', clusters[1]?.product.name);
    for (const cluster of clusters) await usual.fill(cluster);
    // ZooKeeper waits out syncLimit for a frozen leader, which takes ten seconds each time.
    const faults = [
      ['killed', 'SIGKILL', bench.size(5, 1), 5],
      ['frozen', 'SIGSTOP', 1, 7],
    ] as const;
    for (const [fault, signal, rounds, target] of faults) {
      const times = await repeat(clusters.length, (at) => repeat(rounds, () => outageMs(clusters[at], signal)));
      bench.compare(`Leader ${fault}, until the next write`, times.map(median), 'ms', target);
    }
  });
}
