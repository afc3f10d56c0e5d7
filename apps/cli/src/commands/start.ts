import { isIPv6 } from 'node:net';
import { join } from 'node:path';
import { prepareDataDir } from '../data-dir';
import { startEmbeddedMember, type EmbeddedMember } from '../embedded-member';
import type { ManagementOptions } from '../management';
import { untilSignalled } from '../signals';

/** ZooKeeper's 60 would turn services away as soon as they share a host, or reach the registry through one NAT. */
const MAX_CONNECTIONS_PER_ADDRESS = 20_000;

export interface StartFlags extends Omit<ManagementOptions, 'connect' | 'ownsEnsemble'> {
  connect?: string;
  host: string;
  port: number;
}

/** Runs the platform until a signal stops it. */
export async function runStart(flags: StartFlags): Promise<void> {
  const signalled = untilSignalled();
  let started = false;
  // Nothing has been acknowledged yet, and start-up may be waiting for an ensemble that never comes.
  void signalled.then(() => started || process.exit(0));

  const dataDir = await prepareDataDir(flags.dataDir);
  // The member recovers on its thread while this one loads the API.
  const [member, { startManagement }] = await Promise.all([
    flags.connect ? undefined : startMember(flags, dataDir),
    import('../management'),
  ]);
  const api = await startManagement({
    ...flags,
    connect: flags.connect ?? `${reachableHost(flags.host)}:${member?.port}`,
    ownsEnsemble: member !== undefined,
  });
  started = true;

  await (member ? Promise.race([signalled, member.failure]) : signalled);
  await api.stop();
  await member?.stop();
}

function startMember({ host, port }: StartFlags, dataDir: string): Promise<EmbeddedMember> {
  return startEmbeddedMember({
    dataDir: join(dataDir, 'tree'),
    // So that it refuses a directory of ZooKeeper's, and does not start empty inside it.
    dataLogDir: dataDir,
    clientPortAddress: host,
    clientPort: port,
    extendedTypesEnabled: true,
    maxClientCnxns: MAX_CONNECTIONS_PER_ADDRESS,
    fourLetterWords: ['srvr', 'ruok'],
  });
}

function reachableHost(host: string): string {
  if (host === '0.0.0.0' || host === '::') return '127.0.0.1';
  return isIPv6(host) ? `[${host}]` : host;
}
