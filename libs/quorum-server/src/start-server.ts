import { type Host, nodeClock, nodeDisk, nodeNetwork, nodeRandom } from '@quorate/host';
import { Storage } from '@quorate/storage';
import { resolveSettings, type ServerOptions } from './config/options';
import { ReplicatedState } from './replicated-state';
import { type QuorumServer, Server } from './server';
import { directoryError, StartupError } from './startup-error';

const nodeHost: Host = { clock: nodeClock, random: nodeRandom, network: nodeNetwork, disk: nodeDisk };

/**
 * Recovers the data directory and opens the ports, or rejects with a {@link StartupError}. A lone server is serving
 * by then. A member of an ensemble is still looking for the others: see {@link QuorumServer.serving}.
 */
export async function startServer(options: ServerOptions, host: Host = nodeHost): Promise<QuorumServer> {
  const settings = resolveSettings(options);
  const { dataDir, members, myId, log } = settings;
  const state = new ReplicatedState(settings, host.random);
  const storage = await Storage.open(host, settings, state, {
    warn: (message) => log('warn', message),
    onFailure: (cause) => server.fail(new Error(`The disk of ${dataDir} failed: ${cause.message}`, { cause })),
  }).catch((error) => {
    throw directoryError(error, dataDir);
  });

  const { damage, cutShort, member } = storage.recovered;
  const loss = damage ?? cutShort;
  // An observer has no say in what is committed, so it cannot repair the only voter.
  const canBeRepaired = [...members, ...state.peers].some(({ id, observer }) => id !== myId && observer !== true);
  const durable = { ...member, needsRepair: canBeRepaired && (member.needsRepair || loss !== null) };
  const server: Server = new Server(host, settings, storage, state, durable);
  if (damage !== null && !canBeRepaired) {
    await storage.close(0);
    throw new StartupError(`${damage}. Restore the data directory from a backup.`);
  }
  if (loss !== null) {
    log(
      'error',
      `${loss}.${canBeRepaired ? ' This member neither serves nor votes until the leader has repaired it.' : ''}`,
    );
  }

  await server.start();
  if (settings.standalone) {
    await server.serving().catch(async () => {
      throw new StartupError(`${(await server.failed).message}. Check that disk and its free space.`);
    });
  }
  return server;
}
