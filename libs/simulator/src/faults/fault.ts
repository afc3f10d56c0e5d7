import type { Cluster } from '../cluster/cluster';
import type { Member } from '../cluster/member';
import type { Worker } from '../workload/worker';
import type { Dice } from '../world/dice';
import type { World } from '../world/world';

/** What a fault has to work with. */
export interface Stage {
  readonly world: World;
  readonly cluster: Cluster;
  readonly dice: Dice;
  readonly workers: readonly Worker[];
  /** Any member, but more often the leader. */
  readonly victim: () => Member;
  /** Counts the fault. One that waits for its moment calls this only if the moment comes. */
  readonly strike: () => void;
}

export type Cure = () => void;

export interface Fault {
  readonly name: string;
  readonly weight: number;
  /** For a fault that shows nothing unless it lasts longer than most. */
  readonly lastsMs?: number;
  readonly inject: (stage: Stage) => Cure | void;
}

/** A fault that strikes as soon as it is injected. */
export function immediate(name: string, weight: number, inject: Fault['inject']): Fault {
  return {
    name,
    weight,
    inject(stage) {
      stage.strike();
      return inject(stage);
    },
  };
}

/** At least one of the items, and not all of them unless there is only one. */
export function someOf<T>(dice: Dice, items: readonly T[]): T[] {
  return dice.shuffled(items).slice(0, dice.integer(1, Math.max(1, items.length - 1)));
}
