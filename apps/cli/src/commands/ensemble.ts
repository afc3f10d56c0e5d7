import { prepareDataDir } from '../data-dir';
import { startLocalMembers } from '../local-members';
import { startManagement } from '../management';
import { untilSignalled } from '../signals';

export interface EnsembleFlags {
  dataDir: string;
  port: number;
  httpPort: number;
}

/** Three members, each a process of its own so that it can be killed, with the API and the console on them. */
export async function runEnsemble(flags: EnsembleFlags): Promise<void> {
  const signalled = untilSignalled();
  const dataDir = await prepareDataDir(flags.dataDir);
  const members = await startLocalMembers(dataDir, flags.port);
  try {
    console.log(
      `\nKill the leader's process to see a failover on the console's Ensemble page. It comes back by itself.`,
    );
    const api = await startManagement({ ...flags, dataDir, connect: members.connectString, ownsEnsemble: true });
    await Promise.race([signalled, members.failure]).finally(() => api.stop());
  } finally {
    await members.stop();
  }
}
