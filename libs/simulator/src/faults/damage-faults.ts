import { posix } from 'node:path';
import type { Member } from '../cluster/member';
import type { Dice } from '../world/dice';
import type { Fault } from './fault';

/** The member's data files whose names start so, oldest first. */
export function filesOf({ machine }: Member, prefix: 'log.' | 'snapshot.' | 'state'): string[] {
  const paths = machine.volume.paths.filter((path) => posix.basename(path).startsWith(prefix));
  return paths.sort((a, b) => a.length - b.length || a.localeCompare(b));
}

/** Damage to the newest log's last write cannot be told from a write that a crash tore, so it is spared. */
function flipBit(member: Member, dice: Dice): void {
  const { volume } = member.machine;
  const newestLog = filesOf(member, 'log.').at(-1)!;
  const others = [...filesOf(member, 'log.'), ...filesOf(member, 'snapshot.'), ...filesOf(member, 'state')];
  const path = dice.chance(0.5) ? newestLog : dice.pick(others);
  const file = volume.open(path);
  file.sync(file.unsyncedChanges);
  file.rot(Math.floor(dice.fraction() * (path === newestLog ? file.lastWriteAt : file.bytes.length)));
}

/** Only one member of a run loses data, and only once all have some: no protocol survives much more than that. */
function damaging(name: string, damage: (member: Member, dice: Dice) => void): Fault {
  return {
    name,
    weight: 2,
    inject({ cluster, dice, victim, strike }) {
      const member = victim();
      if (member.status === undefined || cluster.members.some(({ damaged, hasJoined }) => damaged || !hasJoined))
        return;
      strike();
      member.damaged = true;
      member.kill();
      damage(member, dice);
      return () => member.start();
    },
  };
}

/** Faults that need three voters. */
export const DAMAGE_FAULTS: Fault[] = [
  damaging('bit flipped in a stored file', flipBit),
  damaging('data directory emptied', ({ machine }) => machine.volume.erase()),
];
