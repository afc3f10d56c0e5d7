import type { Bench } from '../harness/bench';
import { counted, repeat, takeTurns } from '../harness/timing';
import { products, withClusters } from './cluster';
import { DataSet } from './data-set';

/** A JVM fills whatever heap it gets, so for its memory ZooKeeper gets little more than a million znodes need. */
const TIGHT_HEAP_MB = 600;

export async function timeFootprint(bench: Bench): Promise<void> {
  const data = new DataSet('/many', bench.size(1_000_000, 20_000));
  bench.section('Footprint of one member', products()[1]?.name);
  await withClusters(products(TIGHT_HEAP_MB), 1, async (clusters) => {
    const restarts = clusters.map((cluster) => () => cluster.restartMs());
    bench.compare('Empty start', await takeTurns(bench.size(5, 1), restarts), 'ms', 2);

    bench.progress(`creating ${counted(data.nodes)} znodes`);
    const resident = await repeat(clusters.length, (at) =>
      data.fill(clusters[at]).then(() => clusters[at].residentMb()),
    );
    bench.compare(`Resident memory, ${counted(data.nodes)} znodes`, resident, 'MB', 2);

    // A tight heap would slow ZooKeeper's restart.
    products().forEach((product, at) => (clusters[at].product = product));
    bench.compare(`Restart with ${counted(data.nodes)} znodes`, await takeTurns(bench.size(3, 1), restarts), 'ms', 3);
  });
}
