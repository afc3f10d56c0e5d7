import type { ServerOptions } from '@quorate/quorum-server';
import { existsSync } from 'node:fs';
import { localAddressOf } from '../addresses';
import { prepareDataDir } from '../data-dir';
import { startEmbeddedMember, type EmbeddedMember } from '../embedded-member';
import { configureLog, exitWithFailure, type LogFlags, openLog, printLog } from '../log';
import type { ManagementOptions } from '../management';
import { describeEnsemble, loneMember, withPlatformDefaults } from '../member-options';
import { type FileFlags, findPlatformFiles } from '../platform-files';
import { untilSignalled } from '../signals';

export interface StartFlags
  extends LogFlags, FileFlags, Omit<ManagementOptions, 'connect' | 'dataDir' | 'ownsEnsemble'> {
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
  configureLog(flags);
  await openLog();

  const { dataDir, keyFile, zooCfg } = await findPlatformFiles(flags);
  await prepareDataDir(dataDir);
  if ((zooCfg?.members?.length ?? 0) > 1) {
    checkShared(keyFile, flags.database);
    printLog('info', 'Waiting for a majority of the members.');
  }
  const options = withPlatformDefaults(zooCfg ?? loneMember(dataDir, flags.host, flags.port));

  // The member recovers on its thread while this one loads the API.
  const [member, { startManagement }, { reportStart }] = await Promise.all([
    flags.connect ? undefined : startMember(options, keyFile),
    import('../management'),
    import('../start-report'),
  ]);
  // The API uses only its own member, so that the platform's credential stays on this machine.
  const connect = member ? localAddressOf(options.clientPortAddress, member.port) : flags.connect!;
  const api = await startManagement({ ...flags, dataDir, keyFile, connect, ownsEnsemble: member !== undefined });
  reportStart(flags, api, member ? describeEnsemble(options, member.port) : { ensemble: connect, access: 'foreign' });
  started = true;

  void member?.failure.catch(exitWithFailure);
  printLog('info', `Stopping on ${await signalled}.`);
  await api.stop();
  await member?.stop();
}

/** With the defaults, each member would make a key and a database of its own, and all but one would be refused. */
function checkShared(keyFile: string, database: string | undefined): void {
  if (!existsSync(keyFile)) {
    throw new Error(
      `The members must share one platform key, and ${keyFile} does not exist. Copy it from another member; for a ` +
        'new platform, make it once with "quorate key create". --key-file names another place.',
    );
  }
  if (database === undefined) {
    throw new Error('The members must share one database. Give each the same --database postgres://….');
  }
}

/** The lock-out holds from the first connection on, when no policy exists yet that could name the platform. */
async function startMember(options: ServerOptions, keyFile: string): Promise<EmbeddedMember> {
  if (!options.lockOut) return startEmbeddedMember(options);
  const { identities } = await (await import('@quorate/api')).PlatformKey.load(keyFile);
  return startEmbeddedMember({ ...options, knownIdentities: [...(options.knownIdentities ?? []), ...identities] });
}
