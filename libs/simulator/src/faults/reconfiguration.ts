import { serverLines } from '../cluster/member-list';
import { CLOSE_SESSION } from '../wire/build';
import { newSession } from '../wire/wire-client';
import type { Fault } from './fault';

const SESSION_TIMEOUT_MS = 1000;

/** Asks for any member list at all, which may have no voter in common with the present one. */
export const RECONFIGURATION: Fault = {
  name: 'reconfiguration requested',
  weight: 12,
  inject({ world, cluster, dice, victim, strike }) {
    const shuffled = dice.shuffled(cluster.members);
    const voters = shuffled.splice(0, dice.integer(2, Math.min(shuffled.length, 5)));
    const observers = shuffled.filter(() => dice.chance(0.5));
    const client = cluster.dial(cluster.admin, dice.pick(cluster.members), newSession(SESSION_TIMEOUT_MS));
    void client.send({ op: 'reconfig', members: serverLines(voters, observers) });
    void client.send(CLOSE_SESSION);
    strike();
    if (dice.chance(0.5)) return () => client.close();

    // The change itself takes a few milliseconds, which other faults would seldom hit.
    const member = victim();
    const [delayMs, outageMs] = [dice.between(0, 6 * world.network.latencyMs + 10), dice.scale(10, 1500)];
    const crash = dice.chance(0.5);
    void client.welcomed.then(async () => {
      await cluster.pass(delayMs);
      if (client.closed) return;
      const heal = crash ? undefined : cluster.isolate(member);
      if (crash) member.cutPower();
      await cluster.pass(outageMs);
      heal?.();
      member.start();
    });
    return () => client.close();
  },
};
