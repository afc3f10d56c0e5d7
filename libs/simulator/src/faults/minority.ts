import type { Cluster } from '../cluster/cluster';
import type { Member } from '../cluster/member';
import type { Cure } from './fault';

/**
 * Picks a bare majority of sound voters to stay healthy, and leaves every other member broken in some lasting way.
 * That majority must make progress alone, whatever the rest can or cannot hear.
 */
export function breakMinority(cluster: Cluster): { majority: Member[]; cure: Cure } {
  const { world, members, voters } = cluster;
  const { dice } = world;
  const majority = dice.shuffled(voters.filter(({ damaged }) => !damaged)).slice(0, (voters.length >> 1) + 1);
  const cures = members
    .filter((member) => !majority.includes(member))
    .flatMap((member) => breakMember(cluster, member));
  world.count('lasting fault of a minority');
  world.trace?.('fault', `all are broken but ${majority.map(({ name }) => name).join(', ')}`);
  return { majority, cure: () => cures.forEach((cure) => cure()) };
}

function breakMember({ world, machines }: Cluster, member: Member): Cure[] {
  const { machine } = member;
  const { process } = machine;
  const way = world.dice.pick(['down', 'paused', 'links', 'links', 'links']);
  world.trace?.('fault', `${member.name}: ${way}`);
  if (way === 'down') {
    member.cutPower();
    return [() => member.start()];
  }
  if (way === 'paused') {
    process?.pause();
    return [() => process?.resume()];
  }
  const some = (): typeof machines => machines.filter(() => world.dice.chance(0.4));
  const [unheardBy, deafTo] = [some(), some()];
  world.trace?.(
    'fault',
    `it cannot reach [${unheardBy.map(({ name }) => name).join()}] or hear [${deafTo.map(({ name }) => name).join()}]`,
  );
  return [world.block([machine], unheardBy), world.block(deafTo, [machine])];
}
