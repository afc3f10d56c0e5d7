import { startApi } from '@quorate/api';
import { prepareDataDir } from '../data-dir';
import { startLocalMembers } from '../local-members';
import { configureLog, type LogFlags, openLog, printLog } from '../log';
import { apiOptionsOf } from '../management';
import { untilSignalled } from '../signals';
import { reportStart } from '../start-report';

export interface EnsembleFlags extends LogFlags {
  dataDir: string;
  port: number;
  httpPort: number;
}

/** Three members, each a process of its own so that it can be killed, with the API and the console on them. */
export async function runEnsemble(flags: EnsembleFlags): Promise<void> {
  const signalled = untilSignalled();
  configureLog(flags);
  await openLog();
  const dataDir = await prepareDataDir(flags.dataDir);
  const members = await startLocalMembers(dataDir, flags.port);
  try {
    printLog('info', "Kill the leader's process to see a failover on the console's Ensemble page. It comes back.");
    const options = await apiOptionsOf({ ...flags, dataDir, ownsEnsemble: true });
    const api = await startApi({ ...options, connect: members.connectString });
    reportStart(flags, api, { ensemble: members.connectString, access: 'loopback' });
    await Promise.race([signalled, members.failure]).finally(() => api.stop());
  } finally {
    await members.stop();
  }
}
