import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { requirePackages } from '../../support/debian';
import { type Child, type ProcessOptions, startProcess } from '../../support/processes';

/** A network namespace with nothing but loopback, which is down at first. Its kernel counts what tries to leave. */
export function makeIsland() {
  requirePackages('iproute2');
  const name = `quorate-island-${process.pid}`;
  const ip = (...args: string[]) => execFileSync('ip', args, { encoding: 'utf8' });
  ip('netns', 'add', name);
  return {
    raiseLoopback: () => ip('-n', name, 'link', 'set', 'lo', 'up'),
    start: (command: string[], options?: ProcessOptions): Child =>
      startProcess('ip', ['netns', 'exec', name, ...command], options),
    /** Packets without a route, and datagrams to a closed port, as a lookup by a resolver on loopback would be. */
    attemptsToLeave(): number {
      const counters = ['IpOutNoRoutes', 'Ip6OutNoRoutes', 'UdpNoPorts', 'Udp6NoPorts'];
      const { kernel } = JSON.parse(ip('netns', 'exec', name, 'nstat', '-asjz', ...counters));
      return counters.reduce((sum, counter) => sum + kernel[counter], 0);
    },
    remove: () => void (existsSync(`/run/netns/${name}`) && ip('netns', 'del', name)),
  };
}
