import { MAX_CLOCK_DRIFT } from './checks/sessions';
import type { Shape } from './cluster/cluster';
import { LOCK_KINDS, type LockKind } from './workload/lock-user';
import type { WorkloadSettings } from './workload/worker';
import type { Dice } from './world/dice';
import type { Machine } from './world/machine';
import type { NetworkSettings } from './world/world';

/** What a seed decides before anything runs. */
export interface Plan {
  readonly shape: Shape;
  readonly network: NetworkSettings;
  readonly workload: WorkloadSettings;
  readonly clients: number;
  readonly roamers: number;
  readonly pingers: number;
  readonly lockUsers: number;
  readonly lockKind: LockKind;
  readonly faultyMs: number;
  /** Whether the faults begin before the ensemble has first formed. */
  readonly faultsFromBirth: boolean;
}

export function drawPlan(dice: Dice): Plan {
  const size = (low: number, high: number): number => Math.round(dice.scale(low, high));
  const reconfigEnabled = dice.chance(0.25);
  const options = {
    reconfigEnabled,
    standaloneEnabled: !reconfigEnabled,
    readOnlyModeEnabled: dice.chance(0.4),
    containerCheckIntervalMs: size(300, 3000),
    // Small limits bring snapshots, purges, snapshot transfers and the end of an epoch within reach of a short run.
    ...(dice.chance(0.7) && { snapshotAfterBytes: size(1000, 20_000) }),
    ...(dice.chance(0.6) && { retainedHistoryBytes: size(200, 10_000) }),
    ...(dice.chance(0.2) && { maxZxidCounter: size(30, 150) }),
  };
  return {
    shape: {
      voters: dice.pick([1, 3, 3, 3, 3, 3, 5, 5]),
      observers: dice.pick([0, 0, 0, 0, 1, 1, 2]),
      spares: reconfigEnabled ? dice.integer(1, 2) : 0,
      options,
    },
    network: {
      latencyMs: dice.scale(0.05, 8),
      fragmentation: dice.pick([0, 0, 0.02, 0.2]),
      windowBytes: dice.pick([2 << 10, 64 << 10, 256 << 10]),
      retransmitMs: dice.pick([5, 200]),
    },
    workload: {
      // A member turns read-only after three seconds, and a session must still be there to resume.
      sessionTimeoutMs: size(options.readOnlyModeEnabled ? 4000 : 1500, 5000),
      thinkMs: dice.scale(200, 700),
      maxBurst: dice.pick([3, 8, 16]),
      maxValueBytes: dice.pick([50, 600, 600, 5000]),
    },
    clients: dice.integer(1, 3),
    roamers: dice.integer(1, 2),
    pingers: dice.pick([0, 0, 1, 2]),
    lockUsers: dice.pick([0, 0, 2, 3]),
    lockKind: dice.pick(LOCK_KINDS),
    faultsFromBirth: dice.chance(0.2),
    faultyMs: dice.between(4000, 12_000),
  };
}

/** Gives a machine a disk, a clock and an event loop of its own pace. */
export function individualize(machine: Machine, dice: Dice): void {
  machine.volume.syncMs = dice.scale(0.1, 15);
  machine.turnMs = dice.scale(0.01, 1);
  if (dice.chance(0.5)) return;
  machine.world.count('drifting clock');
  machine.clockRate = 1 + dice.between(-MAX_CLOCK_DRIFT, MAX_CLOCK_DRIFT);
  machine.wallOffsetMs = dice.integer(-5000, 5000);
}
