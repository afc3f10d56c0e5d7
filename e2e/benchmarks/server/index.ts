// Quorate's server beside Apache ZooKeeper, both with their default durability and the same zoo.cfg.
import type { Bench } from '../harness/bench';
import { noteIfAlone } from './cluster';
import { timeFailover } from './failover';
import { timeFootprint } from './footprint';
import { timeLoads } from './throughput';

export async function run(bench: Bench): Promise<void> {
  noteIfAlone(bench);
  const ratios = [...(await timeLoads(bench, 1)), ...(await timeLoads(bench, 3))];
  if (ratios.length > 0) bench.save('ratios', ratios);
  await timeFailover(bench);
  await timeFootprint(bench);
}
