// The member that `quorate start` runs.
import { formatAddress } from '@quorate/client';
import type { ServerOptions } from '@quorate/quorum-server';
import { join } from 'node:path';
import { isLoopback, localAddressOf } from './addresses';
import type { EnsembleReport } from './start-report';

/** ZooKeeper's 60 would turn services away as soon as they share a host, or reach the registry through one NAT. */
const MAX_CONNECTIONS_PER_ADDRESS = 20_000;

export function loneMember(dataDir: string, host: string, port: number): ServerOptions {
  return {
    dataDir: join(dataDir, 'tree'),
    // So that it refuses a directory of ZooKeeper's, and does not start empty inside it.
    dataLogDir: dataDir,
    clientPortAddress: host,
    clientPort: port,
  };
}

/** The platform's defaults, for what zoo.cfg does not say. */
export function withPlatformDefaults(options: ServerOptions): ServerOptions {
  if (options.clientPort === null) {
    throw new Error(
      'The API needs a clientPort in zoo.cfg. To serve others over TLS only, add one with clientPortAddress=127.0.0.1.',
    );
  }
  return {
    ...options,
    extendedTypesEnabled: options.extendedTypesEnabled ?? true,
    maxClientCnxns: options.maxClientCnxns ?? MAX_CONNECTIONS_PER_ADDRESS,
    fourLetterWords: options.fourLetterWords ?? ['srvr', 'ruok'],
    lockOut: options.lockOut ?? isOpenToNetwork(options),
  };
}

function isOpenToNetwork(options: ServerOptions): boolean {
  const secure = options.secureClientPort === undefined ? [] : [options.secureClientPortAddress];
  return [options.clientPortAddress, ...secure].some((host) => host !== undefined && !isLoopback(host));
}

export function describeEnsemble(options: ServerOptions, port: number): EnsembleReport {
  const { members = [], clientPortAddress, lockOut } = options;
  // Members whose lines name no client port share a zoo.cfg, and so its clientPort.
  const addresses = members.map(({ host, clientPort = port }) => formatAddress({ host, port: clientPort }));
  return {
    ensemble: members.length > 1 ? addresses.join() : localAddressOf(clientPortAddress, port),
    access: isOpenToNetwork(options) ? (lockOut ? 'locked-out' : 'open') : 'loopback',
  };
}
