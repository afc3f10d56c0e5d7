import type { Member } from '../cluster/member';
import type { DiskCall } from '../world/volume';
import { type Cure, type Fault, immediate, someOf, type Stage } from './fault';

export const CHANGES_DISK: ReadonlySet<DiskCall> = new Set([
  'create',
  'rename',
  'remove',
  'syncDirectory',
  'write',
  'writeSynced',
  'truncate',
  'sync',
]);

/** They come back one by one, so that any majority of them may be the first to meet. */
function restart({ world, dice }: Stage, members: readonly Member[]): Cure {
  return () => {
    const spreadMs = dice.pick([0, 50, 1500]);
    for (const member of members) world.scheduler.after(dice.between(0, spreadMs), () => member.start());
  };
}

function cutPower(stage: Stage, members: readonly Member[]): Cure {
  for (const member of members) member.cutPower();
  return restart(stage, members);
}

/** This member, and as chance has it the leader or everybody else as well. */
function withCompany({ dice, cluster }: Stage, member: Member): Member[] {
  return dice.pick([[member], [...new Set([member, cluster.leader ?? member])], cluster.members]);
}

/** Cuts the power just after one of the member's next few changes to its disk. */
function cutPowerMidStep(stage: Stage, member: Member): Cure {
  const { volume } = member.machine;
  // A synced directory ends each step of a protocol, such as a new epoch, so half of the cuts aim there.
  const counted = stage.dice.pick([CHANGES_DISK, new Set(['syncDirectory'])]);
  let callsLeft = stage.dice.integer(1, counted === CHANGES_DISK ? 12 : 4);
  let cure: Cure | undefined;
  volume.onCall = (call) => {
    if (!counted.has(call) || --callsLeft > 0) return;
    volume.onCall = null;
    stage.strike();
    cure = cutPower(stage, withCompany(stage, member));
  };
  return () => {
    volume.onCall = null;
    cure?.();
  };
}

export const PROCESS_FAULTS: Fault[] = [
  immediate('kill -9', 3, (stage) => {
    const member = stage.victim();
    member.kill();
    return restart(stage, [member]);
  }),
  immediate('power cut', 3, (stage) => cutPower(stage, [stage.victim()])),
  immediate('power cut of several members', 2, (stage) => {
    const { dice, cluster } = stage;
    return cutPower(stage, dice.chance(0.5) ? cluster.members : someOf(dice, cluster.members));
  }),
  // The new process finds bytes in the system's cache that the old one never synced.
  immediate('kill -9, restart, then power cut', 1, (stage) => {
    const member = stage.victim();
    member.kill();
    member.start();
    return () => cutPower(stage, withCompany(stage, member))();
  }),
  { name: 'power cut between two disk calls', weight: 2, inject: (stage) => cutPowerMidStep(stage, stage.victim()) },
  {
    name: 'power cut while catching up',
    weight: 3,
    inject(stage) {
      const { cluster, dice, world } = stage;
      const member = cluster.members.find(({ running }) => !running) ?? dice.pick(cluster.members);
      // It misses some writes. If the leader goes too, the rest may need this member for their next quorum.
      member.kill();
      for (const worker of stage.workers) worker.prod();
      let cure: Cure | undefined;
      const comeBack = world.scheduler.after(dice.scale(20, 300), () => {
        const leader = dice.chance(0.6) ? cluster.leader : undefined;
        leader?.kill();
        member.start();
        const disarm = cutPowerMidStep(stage, member);
        cure = () => [disarm, restart(stage, leader ? [leader] : [])].forEach((step) => step());
      });
      return () => {
        comeBack.cancel();
        cure?.();
        member.start();
      };
    },
  },
  {
    name: 'power cut on a commit',
    weight: 3,
    inject(stage) {
      const member = stage.victim();
      let cure: Cure | undefined;
      member.onApplied = () => {
        member.onApplied = null;
        stage.strike();
        cure = cutPower(stage, withCompany(stage, member));
      };
      return () => {
        member.onApplied = null;
        cure?.();
      };
    },
  },
  immediate('SIGTERM', 2, (stage) => {
    const member = stage.victim();
    const stopped = member.stop();
    return () => void stopped.then(restart(stage, [member]));
  }),
  immediate('pause', 3, ({ victim }) => {
    const { process } = victim().machine;
    process?.pause();
    return () => process?.resume();
  }),
  immediate('client pause', 1, ({ dice, workers }) => {
    const { process } = dice.pick(workers);
    process.pause();
    return () => process.resume();
  }),
  immediate('wall clock step', 1, ({ dice, victim }) => {
    victim().machine.wallOffsetMs += dice.pick([-1, 1]) * Math.round(dice.scale(100, 86_400_000));
  }),
];
