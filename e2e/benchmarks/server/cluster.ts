import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { fourLetterWord } from '@quorate/client';
import { type Ensemble, type EnsembleMember, prepareEnsemble } from '../../support/ensemble';
import { built } from '../../support/files';
import { startProcess } from '../../support/processes';
import type { Bench } from '../harness/bench';

const ZOOKEEPER_JAR = '/usr/share/java/zookeeper.jar';
const START_LIMIT_MS = 300_000;

export interface Product {
  name: string;
  /** It takes a zoo.cfg as its last argument. */
  command: string[];
}

export const quorate = (): Product => ({ name: 'Quorate', command: [process.execPath, built('cli.js'), 'server'] });

/** The default heap is the one that ZooKeeper's own start script gives it. */
const zooKeeper = (heapMb = 1000): Product => ({
  name: 'ZooKeeper',
  command: [
    ...['java', `-Xmx${heapMb}m`, '-Dzookeeper.admin.enableServer=false'],
    ...['-cp', `${ZOOKEEPER_JAR}:/usr/share/java/slf4j-nop.jar`, 'org.apache.zookeeper.server.quorum.QuorumPeerMain'],
  ],
});

/** Quorate, and then ZooKeeper if it is installed. */
export function products(zooKeeperHeapMb?: number): Product[] {
  return existsSync(ZOOKEEPER_JAR) ? [quorate(), zooKeeper(zooKeeperHeapMb)] : [quorate()];
}

export function noteIfAlone(bench: Bench): void {
  if (products().length > 1) return;
  bench.note('Apache ZooKeeper is not installed, so there is nothing to compare with. Run: apt-get install zookeeper');
}

/** Either product's members on loopback, from the same zoo.cfg. */
export class Cluster {
  constructor(
    public product: Product,
    readonly ensemble: Ensemble,
  ) {}

  get members(): EnsembleMember[] {
    return this.ensemble.members;
  }

  /** Starts the members that do not run, and waits until all serve. It polls often, since this is timed. */
  async start(): Promise<void> {
    const [program, ...args] = this.product.command;
    for (const member of this.members) {
      if (!member.process?.running) member.process = startProcess(program, [...args, join(member.dataDir, 'zoo.cfg')]);
    }
    const deadline = performance.now() + START_LIMIT_MS;
    for (const member of this.members) {
      while ((await member.mode()) === null) {
        if (!member.process.running || performance.now() > deadline) {
          throw new Error(`${this.product.name} did not start:\n${member.process.output}`);
        }
        await pause(5);
      }
    }
  }

  /** So that a lone client talks to a follower, as most clients do. */
  async followersFirst(): Promise<EnsembleMember[]> {
    const leader = await this.ensemble.leader();
    return [...this.members.filter((member) => member !== leader), leader];
  }

  /** A number from the first member's answer to `srvr`. */
  async status(field: 'Node count' | 'Zxid'): Promise<number> {
    return Number(new RegExp(`^${field}: (\\w+)`, 'm').exec(await fourLetterWord(this.members[0], 'srvr'))![1]);
  }

  /** Whose each port is, and what that member said last. */
  describe(): string {
    const lines = this.members.map(({ port, process: child }) => {
      const state = child?.running ? 'runs' : 'has ended';
      return `${this.product.name} on port ${port} ${state}.\n${child?.output.slice(-2000) ?? ''}`;
    });
    return lines.join('\n');
  }

  residentMb(): number {
    return Number(execFileSync('ps', ['-o', 'rss=', '-p', `${this.members[0].process.pid}`])) / 1024;
  }

  /** Kills the first member, and times its start until it serves with every znode. */
  async restartMs(): Promise<number> {
    const before = await this.status('Node count');
    await this.members[0].kill();
    const startMs = performance.now();
    await this.start();
    const ms = performance.now() - startMs;
    const after = await this.status('Node count');
    if (after !== before) throw new Error(`${this.product.name} had ${before} znodes, and ${after} after a restart`);
    return ms;
  }
}

export async function withClusters<T>(of: Product[], voters: number, use: (clusters: Cluster[]) => Promise<T>) {
  const clusters: Cluster[] = [];
  try {
    for (const product of of) {
      clusters.push(new Cluster(product, await prepareEnsemble({ voters })));
      await clusters.at(-1)!.start();
    }
    return await use(clusters);
  } catch (error) {
    for (const cluster of clusters) console.error(cluster.describe());
    throw error;
  } finally {
    await Promise.all(clusters.map(({ ensemble }) => ensemble.stop()));
  }
}
