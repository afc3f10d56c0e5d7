import type { Maintenance } from '@quorate/api';
import { nodeDisk } from '@quorate/host';
import { startServer } from '@quorate/quorum-server';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { localAddressOf } from '../addresses';
import { DEFAULTS } from '../flags';
import { loneMember, withPlatformDefaults } from '../member-options';
import { ExitCode, Failure, note, type OutputFlags } from '../outcome';
import { type FileFlags, findPlatformFiles, type PlatformFiles } from '../platform-files';

export interface PlatformFlags extends FileFlags, OutputFlags {
  connect?: string;
  host: string;
  port: number;
  connectTimeout: number;
}

export function requireKey(keyFile: string): void {
  if (existsSync(keyFile)) return;
  const cure = 'Give the same --data-dir, --key-file or --zoo-cfg as to "quorate start".';
  throw new Failure(ExitCode.Missing, 'NoKey', `The platform key ${keyFile} does not exist. ${cure}`);
}

/** What root wrote among another user's files, the platform could not read. */
export function requireOwner(...paths: string[]): void {
  if (process.getuid?.() !== 0) return;
  for (const path of paths) {
    const uid = statSync(path, { throwIfNoEntry: false })?.uid;
    if (uid) throw new Error(`${path} belongs to the user ${uid}. Run this command as that user, not as root.`);
  }
}

/** The lock of the member whose data is here: null if it runs, and undefined if there is no such data. */
export async function lockMember({ dataDir, zooCfg }: PlatformFiles): Promise<(() => void) | null | undefined> {
  const directory = join(zooCfg?.dataDir ?? join(dataDir, 'tree'), 'quorate');
  return existsSync(directory) ? nodeDisk.lock(join(directory, 'lock')) : undefined;
}

/** Does work on the platform's ensemble. A lone member that is stopped runs meanwhile, on a port of its own. */
export async function onPlatform<Result>(
  flags: PlatformFlags,
  work: (platform: Maintenance & { keyFile: string }) => Promise<Result>,
): Promise<Result> {
  const files = await findPlatformFiles(flags);
  const { dataDir, keyFile, zooCfg } = files;
  requireKey(keyFile);
  requireOwner(dataDir, keyFile);
  const log: Maintenance['log'] = (_level, message) => note(message);
  const workOn = (connect: string): Promise<Result> =>
    work({ connect, dataDir, keyFile, connectTimeoutMs: flags.connectTimeout * 1000, log });
  if (flags.connect !== undefined) return workOn(flags.connect);

  const options = withPlatformDefaults(zooCfg ?? loneMember(dataDir, flags.host, flags.port));
  const unlock = (options.members?.length ?? 0) > 1 ? undefined : await lockMember(files);
  if (!unlock) return workOn(localAddressOf(options.clientPortAddress, options.clientPort!));
  unlock();
  const ports = {
    clientPortAddress: DEFAULTS.host,
    clientPort: 0,
    secureClientPort: undefined,
    metricsPort: undefined,
  };
  const member = await startServer({ ...options, ...ports });
  return workOn(localAddressOf(DEFAULTS.host, member.port)).finally(() => member.stop());
}
