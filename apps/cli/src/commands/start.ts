import type { RunningApi } from '@quorate/api';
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

export interface StartFlags extends LogFlags, FileFlags, Omit<ManagementOptions, 'dataDir' | 'ownsEnsemble'> {
  connect?: string;
  host: string;
  port: number;
}

interface Running {
  member?: EmbeddedMember;
  api?: RunningApi;
}

/** Runs the platform until a signal stops it. */
export async function runStart(flags: StartFlags): Promise<void> {
  const running: Running = {};
  // Start-up may be waiting for a majority or a database that never comes, so a signal ends whatever runs by then.
  const stopped = untilSignalled().then(async (signal) => {
    printLog('info', `Stopping on ${signal}.`);
    await running.api?.stop();
    await running.member?.stop();
  });
  await Promise.race([stopped, start(flags, running).then(() => stopped)]);
  process.exit();
}

async function start(flags: StartFlags, running: Running): Promise<void> {
  configureLog(flags);
  await openLog();
  const { dataDir, keyFile, zooCfg } = await findPlatformFiles(flags);
  await prepareDataDir(dataDir);
  const options = withPlatformDefaults(zooCfg ?? loneMember(dataDir, flags.host, flags.port));
  const hasPeers = (options.members?.length ?? 0) > 1;
  if (hasPeers) {
    checkShared(keyFile, flags.database);
    printLog('info', 'Waiting for a majority of the members.');
  }

  // The member recovers on its thread while this one loads the API.
  const loading = import('../management');
  const [member, apiOptions] = await Promise.all([
    flags.connect ? undefined : startMember(options, keyFile),
    loading.then(({ apiOptionsOf }) => apiOptionsOf({ ...flags, dataDir, keyFile, ownsEnsemble: !flags.connect })),
  ]);
  running.member = member;
  void member?.failure.catch(exitWithFailure);

  // The API uses only its own member, so that the platform's credential stays on this machine.
  const connect = member ? localAddressOf(options.clientPortAddress, member.port) : flags.connect!;
  const startApi = hasPeers ? (await loading).keepStartingApi : (await import('@quorate/api')).startApi;
  const { reportStart } = await import('../start-report');
  running.api = await startApi({ ...apiOptions, connect });
  const ensemble = member
    ? describeEnsemble(options, member.port)
    : ({ ensemble: connect, access: 'foreign' } as const);
  reportStart(flags, running.api, ensemble);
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
