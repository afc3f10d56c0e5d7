import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { connect, fourLetterWord } from '@quorate/client';
import { loadImage } from '@quorate/quorum-server';
import { quorate, quorateJson } from '../support/cli';
import { dumpTree } from '../support/dump';
import { type EnsembleMember, prepareEnsemble, startEnsemble } from '../support/ensemble';
import { tempDir } from '../support/files';
import { startQuorumServer } from '../support/server';
import { waitUntil } from '../support/wait';

const scratch = tempDir('backup');
afterAll(() => scratch.remove());

const zooCfgOf = ({ dataDir }: EnsembleMember) => join(dataDir, 'zoo.cfg');

test('an ensemble goes back to a backup, which neither old data nor a second copy can undo', async () => {
  const ensemble = await startEnsemble({ config: ['reconfigEnabled=true'] });
  const client = await connect(ensemble.connectString);
  try {
    const leader = await ensemble.leader();
    const [first, second] = ensemble.members.filter((member) => member !== leader);
    const file = join(scratch.path, 'ensemble');
    await client.create('/app');
    await Promise.all(Array.from({ length: 500 }, (_, index) => client.create(`/app/${index}`, `${index}`)));
    const dump = await dumpTree(client, '/app');
    await quorateJson(['backup', file, zooCfgOf(first)]);
    expect((await client.getData('/zookeeper/config')).data.toString()).toContain('server.1=');
    expect((await loadImage(file)).tree.config).toBe('');
    await client.create('/app/mistake');

    // The leader is forgotten, and runs on with the old data.
    await Promise.all([first.kill(), second.kill()]);
    await Promise.all([first, second].map((member) => quorateJson(['restore', file, zooCfgOf(member), '--replace'])));
    await Promise.all([first.start(), second.start()]);
    await leader.process.waitForOutput(/holds the data of another ensemble/);
    const reader = await connect(`${first.address},${second.address}`);
    expect(await dumpTree(reader, '/app')).toEqual(dump);
    await reader.create('/app/since');
    await reader.close();
    const status = await quorate(['status', '--connect', ensemble.connectString, '--json']);
    expect({ code: status.code, ...JSON.parse(status.stdout) }).toMatchObject({ code: 7, health: 'degraded' });

    // Restored late, a member may be one that has forgotten its writes. So it takes the ensemble's state.
    await leader.kill();
    rmSync(join(leader.dataDir, 'quorate'), { recursive: true });
    await quorateJson(['restore', file, zooCfgOf(leader)]);
    await leader.start();
    expect(leader.process.output).toContain('Installed a snapshot');
    expect(await quorateJson(['ls', '/app', '--connect', leader.address])).toEqual(
      expect.arrayContaining(['since', '499']),
    );
  } finally {
    await ensemble.stop();
    await client.close();
  }
});

test('empty members cannot outvote one that holds the data', async () => {
  const dataDir = join(scratch.path, 'source');
  const file = join(scratch.path, 'lone');
  const source = await startQuorumServer({ dataDir });
  await quorateJson(['create', '/kept', '--connect', source.connectString]);
  await quorateJson(['backup', file, dataDir, '--connect', source.connectString]).finally(() => source.stop());

  const ensemble = await prepareEnsemble();
  const [first, second, third] = ensemble.members;
  try {
    await quorateJson(['restore', file, zooCfgOf(first)]);
    first.launch();
    await waitUntil('it listens', () => fourLetterWord(first, 'srvr'));
    for (const empty of [second, third]) empty.launch();
    for (const empty of [second, third]) await empty.process.waitForOutput(/neither serves nor votes/);
    expect(await Promise.all(ensemble.members.map((member) => member.mode()))).toEqual([null, null, null]);

    await second.kill();
    await quorateJson(['restore', file, zooCfgOf(second), '--replace']);
    await Promise.all([second.start(), third.process.waitForOutput(/Serving clients/)]);
    expect(await quorateJson(['ls', '--connect', third.address])).toEqual(['kept', 'zookeeper']);
  } finally {
    await ensemble.stop();
  }
});
