import {
  type Address,
  type ClientTls,
  connect,
  epochOf,
  formatAddress,
  fourLetterWord,
  parseConnectString,
} from '@quorate/client';
import { ExitCode, print, reporting } from '../outcome';
import { safeLine, table } from '../terminal';
import { type ConnectionFlags, tlsOf } from './session';

const SERVING = ['leader', 'follower', 'observer', 'standalone', 'serving'];
const SESSION_WAIT_MS = 2000;

interface ServerStatus {
  address: string;
  /** As `srvr` gives it, or else "looking" without a quorum, "serving" behind a lock-out, or "unreachable". */
  role: string;
  version?: string;
  epoch?: number;
  zxid?: string;
  znodes?: number;
  connections?: number;
  problem?: string;
}

/** Both kinds of server answer `srvr` whatever their whitelist says. */
async function ask(server: Address, timeoutMs: number, tls: ClientTls | undefined): Promise<ServerStatus> {
  const address = formatAddress(server);
  let answer: string;
  try {
    answer = await fourLetterWord(server, 'srvr', { timeoutMs, tls });
  } catch (error) {
    return { address, role: 'unreachable', problem: (error as Error).message };
  }
  const field = (name: string): string | undefined => new RegExp(`^${name}: ([^,\\s]+)`, 'm').exec(answer)?.[1];
  const [role, zxid] = [field('Mode'), field('Zxid')];
  if (answer.includes('not currently serving'))
    return { address, role: 'looking', problem: `${address} has no quorum` };
  if (role === undefined) {
    // Behind the lock-out it answers no word. But only a member with a quorum opens a session.
    const connectTimeoutMs = Math.min(timeoutMs, SESSION_WAIT_MS);
    const client = answer === '' ? await connect(address, { connectTimeoutMs, tls }).catch(() => null) : null;
    await client?.close();
    if (client !== null) return { address, role: 'serving' };
    const lockedOut = answer === '' ? ', or has its lock-out on and no quorum' : '';
    return { address, role: 'unreachable', problem: `${address} does not answer as a client port does${lockedOut}` };
  }
  // ZooKeeper counts the root twice.
  const counts = { znodes: Number(field('Node count')) - 1, connections: Number(field('Connections')) };
  return { address, role, version: field('Zookeeper version'), epoch: epochOf(Number(zxid)), zxid, ...counts };
}

export function showStatus(flags: ConnectionFlags): Promise<void> {
  return reporting(flags, async () => {
    const [{ addresses }, tls] = [parseConnectString(flags.connect), await tlsOf(flags)];
    const servers = await Promise.all(addresses.map((address) => ask(address, flags.connectTimeout * 1000, tls)));
    const serving = servers.filter(({ role }) => SERVING.includes(role));
    const problems = servers.flatMap(({ problem }) => problem ?? []);
    const heads = serving.filter(({ role }) => role === 'leader' || role === 'standalone');
    if (heads.length > 1 || (serving.length > 1 && heads.at(0)?.role === 'standalone')) {
      problems.push('These servers do not share one leader');
    }
    const whole = problems.length === 0 && serving.length === servers.length;
    const health = whole ? 'healthy' : serving.length > 0 ? 'degraded' : 'down';
    const columns = ['address', 'role', 'epoch', 'zxid', 'znodes', 'connections', 'version'] as const;
    const rows = servers.map((server) => columns.map((column) => server[column] ?? '-'));
    print(flags, { health, servers }, [
      ...table([columns.map((column) => column.toUpperCase()), ...rows]),
      '',
      ...problems.map((problem) => `${safeLine(problem)}.`),
      `${serving.length} of ${servers.length} serving: ${health}.`,
    ]);
    if (!whole) process.exitCode = health === 'down' ? ExitCode.Unreachable : ExitCode.Degraded;
  });
}
