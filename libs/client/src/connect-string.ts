import type { Address } from '@quorate/host';
import { pathProblem } from '@quorate/protocol';
import { ClientError } from './errors';

const DEFAULT_PORT = 2181;
const HOST_AND_PORT = /^(?:\[([^\]\s]+)\]|([^:[\]\s]+))(?::(\d+))?$/;

export interface Ensemble {
  readonly addresses: readonly Address[];
  /** Empty for none. */
  readonly chroot: string;
}

/** Reads `host[:port],…[/chroot]`. An IPv6 address goes in brackets. */
export function parseConnectString(connectString: string): Ensemble {
  const invalid = (reason: string): ClientError =>
    new ClientError(
      'BadArguments',
      `Invalid connect string ${JSON.stringify(connectString)}: ${reason}. Write it as host:port,host:port/chroot`,
    );
  if (connectString.includes('://')) throw invalid('it takes no scheme');

  const [hosts, ...segments] = connectString.trim().split('/');
  const root = `/${segments.join('/')}`;
  if (/,[^/]*(:\d+|\/)/.test(root)) throw invalid('the chroot goes only once, at the end');
  const problem = pathProblem(root);
  if (problem !== null) throw invalid(`the chroot is no valid path, because ${problem}`);

  const entries = hosts.split(',').map((entry) => entry.trim());
  const addresses = entries.filter(Boolean).map((entry) => {
    const match = HOST_AND_PORT.exec(entry);
    const port = Number(match?.[3] ?? DEFAULT_PORT);
    if (match === null) throw invalid(`${JSON.stringify(entry)} is not a host and a port`);
    if (port < 1 || port > 0xffff) throw invalid(`the port ${port} is not between 1 and 65535`);
    return { host: match[1] ?? match[2], port };
  });
  if (addresses.length === 0) throw invalid('it names no server');
  return { addresses, chroot: root === '/' ? '' : root };
}

/** Translates between the paths that the application uses and those on the server. */
export class Chroot {
  constructor(private readonly prefix: string) {}

  /** A sequential znode's path is completed by the server, so it may end in "/". */
  toServer(path: string, sequential = false): string {
    const problem = pathProblem(sequential ? `${path}0` : path);
    if (problem !== null) {
      throw new ClientError('BadArguments', `Invalid path ${JSON.stringify(path)}: ${problem}`, { path });
    }
    if (this.prefix === '') return path;
    return path === '/' && !sequential ? this.prefix : this.prefix + path;
  }

  fromServer(path: string): string {
    return this.prefix === '' ? path : path.slice(this.prefix.length) || '/';
  }
}
