import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fourLetterWord } from '@quorate/client';
import { requirePackages } from './debian';
import { tempDir } from './files';
import { freePort } from './ports';
import { type Child, startProcess } from './processes';
import { TEST_SETTINGS, type TestServer } from './test-server';
import { waitUntil } from './wait';

export const ZK_CLI = '/usr/share/zookeeper/bin/zkCli.sh';

/** Debian's Apache ZooKeeper, standalone. `overrides` are zoo.cfg keys. */
export async function startZooKeeper(
  overrides: Record<string, string | number> = {},
  containerCheckIntervalMs = TEST_SETTINGS.containerCheckIntervalMs,
): Promise<TestServer> {
  requirePackages('zookeeper');
  const directory = tempDir('zookeeper');
  const port = await freePort();
  const settings = {
    dataDir: join(directory.path, 'data'),
    clientPort: port,
    clientPortAddress: '127.0.0.1',
    tickTime: TEST_SETTINGS.tickTimeMs,
    minSessionTimeout: TEST_SETTINGS.minSessionTimeoutMs,
    maxSessionTimeout: TEST_SETTINGS.maxSessionTimeoutMs,
    maxClientCnxns: 0,
    '4lw.commands.whitelist': '*',
    ...overrides,
  };
  const zooCfg = join(directory.path, 'zoo.cfg');
  writeFileSync(
    zooCfg,
    Object.entries(settings)
      .map(([key, value]) => `${key}=${value}\n`)
      .join(''),
  );

  let child: Child;
  const halt = async (): Promise<void> => void (await child.kill());
  const resume = async (): Promise<void> => {
    child = startProcess('java', [
      '-Dzookeeper.admin.enableServer=false',
      '-Dzookeeper.extendedTypesEnabled=true',
      `-Dznode.container.checkIntervalMs=${containerCheckIntervalMs}`,
      ...['-cp', '/usr/share/java/zookeeper.jar', 'org.apache.zookeeper.server.quorum.QuorumPeerMain', zooCfg],
    ]);
    const serves = async (): Promise<boolean> =>
      (await fourLetterWord({ host: '127.0.0.1', port }, 'srvr', { timeoutMs: 1000 })).includes('Mode:');
    await waitUntil('ZooKeeper serves', () => !child.running || serves(), 60_000).catch(halt);
    if (!child.running) throw new Error(`ZooKeeper did not start:\n${child.output}`);
  };
  await resume();
  return { port, connectString: `127.0.0.1:${port}`, halt, resume, stop: () => halt().then(directory.remove) };
}
