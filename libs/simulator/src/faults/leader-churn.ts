import type { Member } from '../cluster/member';
import { newSession } from '../wire/wire-client';
import type { Fault, Stage } from './fault';

const POLL_MS = 4;
const SESSION_TIMEOUT_MS = 1000;

/** Has the leader log an entry that reaches nobody else. */
async function strand({ world, cluster, dice, workers }: Stage, leader: Member): Promise<void> {
  await cluster.pass(10 * world.network.latencyMs);
  const heal = world.block([leader.machine], cluster.machines);
  cluster.dial(dice.pick(workers).process, leader, newSession(SESSION_TIMEOUT_MS));
  await cluster.pass(6 * world.network.latencyMs + 2 * leader.machine.volume.syncMs + 2);
  leader.kill();
  // What the dead leader had sent must not arrive after all.
  for (const socket of world.sockets) if (socket.peer?.process.machine === leader.machine) socket.reset();
  heal();
}

/**
 * Kills each leader as it appears, with or without an entry of its own, and brings back an earlier one. That leaves
 * logs which disagree over several epochs, as single faults seldom do.
 */
export const LEADER_CHURN: Fault = {
  name: 'new leader killed',
  weight: 3,
  inject(stage) {
    const { cluster, dice, strike } = stage;
    const fallen: Member[] = [];
    let cured = false;
    const churn = async (): Promise<void> => {
      for (; !cured; await cluster.pass(POLL_MS)) {
        const { leader } = cluster;
        if (leader === undefined) continue;
        strike();
        if (dice.chance(0.6)) await strand(stage, leader);
        else leader.kill();
        if (fallen.push(leader) > cluster.voters.length >> 1) fallen.shift()!.start();
      }
      for (const member of fallen) member.start();
    };
    void churn();
    return () => (cured = true);
  },
};
