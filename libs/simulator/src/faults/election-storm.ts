import { QUORUM_PORT } from '../cluster/member-list';
import type { FakeSocket } from '../world/fake-socket';
import type { Fault } from './fault';

/** Just short of the silence after which members give up a link. */
const LONGEST_STALL_MS = 900;

const isToLeader = ({ remote }: FakeSocket): boolean => remote.port === QUORUM_PORT;

/**
 * Breaks the links to each leader, again and again, and holds up what the members then say to each other. They act
 * on old news, so several contend at once, and votes arrive long after the voter has gone elsewhere.
 */
export const ELECTION_STORM: Fault = {
  name: 'election on stale news',
  weight: 3,
  inject({ world, cluster, dice, workers, strike }) {
    const stallChance = dice.pick([0.1, 0.3]);
    const betweenMembers = (): FakeSocket[] =>
      [...world.sockets].filter((socket) =>
        [socket, socket.peer].every((end) => end !== null && cluster.machines.includes(end.process.machine)),
      );
    let cured = false;
    const storm = async (): Promise<void> => {
      for (; !cured; await cluster.pass(dice.scale(5, 200))) {
        strike();
        for (const socket of betweenMembers()) {
          if (isToLeader(socket) && dice.chance(0.5)) socket.reset();
          else if (dice.chance(stallChance)) socket.stall(dice.scale(10, LONGEST_STALL_MS));
        }
        dice.pick(workers).prod();
      }
    };
    void storm();
    return () => (cured = true);
  },
};
