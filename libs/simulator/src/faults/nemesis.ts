import type { Cluster } from '../cluster/cluster';
import type { Worker } from '../workload/worker';
import type { Dice } from '../world/dice';
import { DAMAGE_FAULTS } from './damage-faults';
import { DISK_FAULTS } from './disk-faults';
import { ELECTION_STORM } from './election-storm';
import type { Cure, Fault } from './fault';
import { FROZEN_CONTENDERS } from './frozen-contenders';
import { LEADER_CHURN } from './leader-churn';
import { LASTING_ISOLATION, NETWORK_FAULTS, PEER_FAULTS } from './network-faults';
import { PROCESS_FAULTS } from './process-faults';
import { RECONFIGURATION } from './reconfiguration';

export const FAULTS = [
  ...PROCESS_FAULTS,
  ...DISK_FAULTS,
  ...NETWORK_FAULTS,
  ...PEER_FAULTS,
  ...DAMAGE_FAULTS,
  LEADER_CHURN,
  ELECTION_STORM,
  FROZEN_CONTENDERS,
  LASTING_ISOLATION,
  RECONFIGURATION,
];

/** Injects faults, which overlap, and cures each after a while. */
export class Nemesis {
  private readonly dice: Dice;
  private readonly faults: Fault[];
  private readonly cures = new Set<Cure>();

  constructor(
    private readonly cluster: Cluster,
    private readonly workers: readonly Worker[],
  ) {
    const dice = (this.dice = cluster.world.dice.fork());
    const reconfigures = cluster.shape.options?.reconfigEnabled === true;
    const all = [...PROCESS_FAULTS, ...DISK_FAULTS, ...NETWORK_FAULTS];
    if (cluster.members.length > 1) all.push(...PEER_FAULTS);
    if (cluster.voters.length > 1) all.push(LEADER_CHURN, ELECTION_STORM, FROZEN_CONTENDERS);
    // A change can leave two voters, and neither could then repair the other.
    if (cluster.voters.length > 1 && !reconfigures) all.push(...DAMAGE_FAULTS);
    // A run with a few kinds of fault repeats them, and so gets to states that an even mix of all would seldom reach.
    this.faults = dice.shuffled(all).slice(0, dice.integer(3, all.length));
    if (cluster.members.length > 1 && cluster.shape.options?.readOnlyModeEnabled) this.faults.push(LASTING_ISOLATION);
    if (reconfigures) this.faults.push(RECONFIGURATION);
  }

  /** Returns with every fault cured and every member started. */
  async rage(durationMs: number): Promise<void> {
    const { cluster, dice } = this;
    const meanGapMs = dice.scale(300, 1500);
    for (const endMs = cluster.nowMs + durationMs; cluster.nowMs < endMs;) {
      // Some faults follow hard on the last, while the ensemble is still recovering from it.
      await cluster.pass(
        dice.chance(0.3) || cluster.entries.length === 0 ? dice.scale(1, 200) : dice.between(0, 2 * meanGapMs),
      );
      if (dice.chance(0.7)) {
        dice.pick(this.workers).prod();
        await cluster.pass(dice.between(0, 4 * cluster.world.network.latencyMs + 1));
      }
      this.inject(dice.weighted(this.faults));
    }
    await cluster.pass(dice.between(0, meanGapMs));
    for (const cure of this.cures) this.cure(cure);
    for (const member of cluster.members) member.start();
  }

  private inject({ name, lastsMs, inject }: Fault): void {
    const { cluster, dice, workers } = this;
    const { world } = cluster;
    const cure = inject({
      world,
      cluster,
      dice,
      workers,
      victim: () => (dice.chance(0.4) ? cluster.leader : undefined) ?? dice.pick(cluster.members),
      strike() {
        world.count(name);
        world.trace?.('fault', name);
      },
    });
    if (cure === undefined) return;
    const tracedCure = (): void => {
      world.trace?.('cure', name);
      cure();
    };
    this.cures.add(tracedCure);
    const durationMs = lastsMs ?? (dice.chance(0.5) ? dice.scale(10, 1000) : dice.between(800, 3500));
    world.scheduler.after(durationMs, () => this.cure(tracedCure));
  }

  private cure(cure: Cure): void {
    if (this.cures.delete(cure)) cure();
  }
}
