import type { Member } from '../cluster/member';
import { QUORUM_PORT } from '../cluster/member-list';
import { newSession } from '../wire/wire-client';
import type { FakeSocket } from '../world/fake-socket';
import type { Process } from '../world/process';
import type { Fault } from './fault';

const SESSION_TIMEOUT_MS = 1000;

const isFromFollower = ({ localPort }: FakeSocket): boolean => localPort === QUORUM_PORT;

/**
 * Freezes each member that leads or is about to, often just as it stores an epoch, and wakes an earlier one. Only its
 * followers learn that their links broke, so it wakes sure of a quorum that has since promised itself to another.
 */
export const FROZEN_CONTENDERS: Fault = {
  name: 'contender frozen',
  weight: 3,
  lastsMs: 3000,
  inject({ world, cluster, dice, workers, strike }) {
    const frozen: Process[] = [];
    const socketsOf = ({ machine }: Member): FakeSocket[] =>
      [...world.sockets].filter(({ process }) => process.machine === machine);
    const freeze = (member: Member): void => {
      const { process } = member.machine;
      if (process === null || process.paused) return;
      strike();
      process.pause();
      for (const socket of socketsOf(member)) {
        if (isFromFollower(socket)) socket.resetUnnoticed();
        else socket.reset();
      }
      if (frozen.push(process) > cluster.voters.length >> 1) frozen.shift()!.resume();
    };
    for (const member of cluster.members) {
      member.machine.volume.onCall = (call) => {
        if (call === 'create' && socketsOf(member).some(isFromFollower) && dice.chance(0.5)) freeze(member);
      };
    }
    let cured = false;
    const hunt = async (): Promise<void> => {
      for (; !cured; await cluster.pass(dice.scale(5, 100))) {
        const leader = cluster.members.find(({ role, machine }) => role === 'leader' && !machine.process?.paused);
        if (leader === undefined) continue;
        // Opening a session is a write, which the leader may have time to commit.
        cluster.dial(dice.pick(workers).process, leader, newSession(SESSION_TIMEOUT_MS));
        await cluster.pass(dice.between(0, 20 * world.network.latencyMs + 4 * leader.machine.volume.syncMs));
        if (!cured) freeze(leader);
      }
    };
    void hunt();
    return () => {
      cured = true;
      for (const { volume } of cluster.machines) volume.onCall = null;
      for (const process of frozen.splice(0)) process.resume();
    };
  },
};
