import type { Machine } from '../world/machine';
import { type Fault, immediate, someOf, type Stage } from './fault';

export const LONGEST_STALL_MS = 3000;

function split({ dice, cluster, victim }: Stage): [Machine[], Machine[]] {
  const some = dice.chance(0.6) ? [victim().machine] : someOf(dice, cluster.machines);
  return [some, cluster.machines.filter((machine) => !some.includes(machine))];
}

/** Faults that need two members. */
export const PEER_FAULTS: Fault[] = [
  immediate('two-way partition', 4, (stage) => stage.world.partition(...split(stage))),
  immediate('one-way partition', 3, (stage) => {
    const [senders, receivers] = stage.dice.shuffled(split(stage));
    return stage.world.block(senders, receivers);
  }),
  immediate('partial partition', 2, (stage) => {
    const [some, others] = split(stage);
    return stage.world.partition(some, someOf(stage.dice, others));
  }),
  immediate('slow link', 2, (stage) => {
    const { world, dice } = stage;
    const [from, to] = dice.shuffled(split(stage));
    const link = world.link(dice.pick(from), dice.pick(to));
    link.extraLatencyMs = dice.scale(5, 600);
    link.bytesPerMs = dice.pick([Infinity, 20, 200]);
    return () => Object.assign(link, { extraLatencyMs: 0, bytesPerMs: Infinity });
  }),
];

/** It lasts until the member has turned read-only, and the sessions of the clients shut in with it have expired. */
export const LASTING_ISOLATION: Fault = {
  ...immediate('member cut off with clients', 3, ({ world, dice, cluster, workers, victim }) => {
    const inside = [victim().machine, ...someOf(dice, workers).map(({ process }) => process.machine)];
    return world.partition(
      inside,
      cluster.machines.filter((machine) => !inside.includes(machine)),
    );
  }),
  lastsMs: 7000,
};

export const NETWORK_FAULTS: Fault[] = [
  {
    name: 'lock holder cut off',
    weight: 3,
    inject({ world, cluster, workers, strike }) {
      const holder = cluster.holds.grants.findLast(({ signal }) => !signal.aborted)?.holder;
      const machine = workers.find(({ process }) => process === holder)?.process.machine;
      if (machine === undefined) return;
      strike();
      return world.partition([machine], cluster.machines);
    },
  },
  immediate('client partition', 1, ({ world, dice, cluster, workers }) => {
    const members = dice.chance(0.5) ? cluster.machines : someOf(dice, cluster.machines);
    return world.partition([dice.pick(workers).process.machine], members);
  }),
  {
    name: 'connection reset',
    weight: 3,
    inject({ world, dice, strike }) {
      for (const socket of dice.shuffled([...world.sockets]).slice(0, dice.integer(1, 4))) {
        strike();
        socket.reset();
      }
    },
  },
  {
    name: 'connection stall',
    weight: 2,
    inject({ world, dice, strike }) {
      for (const socket of dice.shuffled([...world.sockets]).slice(0, dice.integer(1, 4))) {
        strike();
        socket.stall(dice.scale(20, LONGEST_STALL_MS));
      }
    },
  },
  immediate('name does not resolve', 1, ({ victim }) => {
    const { machine } = victim();
    machine.named = false;
    return () => (machine.named = true);
  }),
];
