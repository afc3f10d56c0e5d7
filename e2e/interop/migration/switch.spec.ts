import { join } from 'node:path';
import { type Client, connect } from '@quorate/client';
import { quorate, quorateJson } from '../../support/cli';
import { requirePackages } from '../../support/debian';
import { dumpTree } from '../../support/dump';
import { type EnsembleMember, prepareEnsemble } from '../../support/ensemble';
import { type Child, startProcess } from '../../support/processes';
import { waitUntil } from '../../support/wait';
import { OWNER, plant, runLoad, untilReaped } from './workload';

const JAVA = ['-XX:TieredStopAtLevel=1', '-cp', '/usr/share/java/zookeeper.jar'];
const zooCfgOf = ({ dataDir }: EnsembleMember) => join(dataDir, 'zoo.cfg');

function startZooKeeperMember(member: EnsembleMember): Child {
  const flags = ['-Dzookeeper.admin.enableServer=false', '-Dznode.container.checkIntervalMs=200'];
  return startProcess('java', [
    ...flags,
    ...JAVA,
    'org.apache.zookeeper.server.quorum.QuorumPeerMain',
    zooCfgOf(member),
  ]);
}

test('three members switch on the same zoo.cfg, and a Java client keeps its session and its nodes', async () => {
  requirePackages('zookeeper');
  const ensemble = await prepareEnsemble({ config: ['snapCount=1000', 'preAllocSize=64', 'maxSessionTimeout=120000'] });
  const { connectString, members } = ensemble;
  const zooKeepers = members.map(startZooKeeperMember);
  const shell = ['org.apache.zookeeper.ZooKeeperMain', '-timeout', '120000', '-server', connectString];
  let java: Child | undefined;
  let writer: Client | undefined;
  try {
    await waitUntil(
      'all serve',
      async () => (await Promise.all(members.map((one) => one.mode()))).every(Boolean),
      60_000,
    );
    expect(await quorateJson(['status', '--connect', connectString])).toMatchObject({ health: 'healthy' });
    const leader = await ensemble.leader();
    const [lagging, follower] = members.filter((member) => member !== leader);
    writer = await connect(leader.address, OWNER);
    await plant(writer, 1000);
    await zooKeepers[lagging.id - 1].kill();

    java = startProcess('java', [...JAVA, ...shell]);
    await java.waitForOutput(/SyncConnected/);
    java.write('create -e /held/java here\nget -w /bytes\ncreate -e -s /held/java-\n');
    await java.waitForOutput(/Created \/held\/java-0/);
    await runLoad(leader.address, 100);
    await untilReaped(writer);
    const dump = await dumpTree(writer);
    const owner = (await writer.exists('/held/java'))!.ephemeralOwner;

    const file = join(leader.dataDir, 'import.quorate');
    const importFrom = (member: EnsembleMember, ...args: string[]) =>
      quorate(['import-zookeeper', zooCfgOf(member), ...args]);
    expect((await importFrom(leader, '--output', file)).stderr).toContain('still running');
    await Promise.all(zooKeepers.map((child) => child.kill()));
    expect((await importFrom(leader)).stderr).toContain('--output');

    // What the member that fell behind gives is refused by the others, so it never has a quorum.
    expect((await importFrom(lagging, '--output', `${file}.stale`)).code).toBe(0);
    const refusal = await quorate(['restore', `${file}.stale`, zooCfgOf(follower)]);
    expect(refusal).toMatchObject({ code: 1, stderr: expect.stringContaining('Import from this member') });
    await quorateJson(['restore', `${file}.stale`, zooCfgOf(lagging)]);

    const imported = await quorateJson(['import-zookeeper', zooCfgOf(leader), '--output', file]);
    expect(imported).toMatchObject({ sessions: 2, digest: 'matches' });
    await Promise.all(members.map((member) => quorateJson(['restore', file, zooCfgOf(member), '--replace'])));
    await Promise.all(members.map((member) => member.start()));

    const { sessionId } = writer;
    await writer.connected(30_000);
    expect(writer.sessionId).toBe(sessionId);
    expect(await dumpTree(writer)).toEqual(dump);
    expect((await writer.getData('/zookeeper/config')).data.toString()).not.toMatch(/version=100000000/);

    // The watch that it set on ZooKeeper fires, and what it creates now has the owner of what it created then.
    await writer.setData('/bytes', 'changed');
    await java.waitForOutput(/NodeDataChanged path:\/bytes/);
    java.write('create -e /held/after\n');
    await java.waitForOutput(/Created \/held\/after/);
    await writer.sync();
    expect((await writer.exists('/held/after'))!.ephemeralOwner).toBe(owner);
    java.write('quit\n');
    await waitUntil('its nodes have gone', async () => (await writer.getChildren('/held')).length === 1);
  } finally {
    await writer?.close();
    await Promise.all([java, ...zooKeepers].map((child) => child?.kill()));
    await ensemble.stop();
  }
});
