import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connect, digestCredential, Permission } from '@quorate/client';
import { type Ensemble, prepareEnsemble, startEnsemble } from '../support/ensemble';
import { built, tempDir } from '../support/files';
import { freePort, freePorts } from '../support/ports';
import { run, startNode } from '../support/processes';
import { waitUntil } from '../support/wait';

let ensemble: Ensemble | undefined;
const directory = tempDir('server');
afterEach(() => ensemble?.stop());
afterAll(() => directory.remove());

describe('quorate server', () => {
  async function refusal(...lines: string[]) {
    writeFileSync(join(directory.path, 'zoo.cfg'), ['clientPortAddress=127.0.0.1', ...lines].join('\n'));
    const { code, stderr } = await run(process.execPath, [built('cli.js'), 'server', join(directory.path, 'zoo.cfg')]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/^quorate: [^\n]+\n$/);
    return stderr;
  }

  test('names the cause and the cure of a start that fails, in one line', async () => {
    ensemble = await startEnsemble({ voters: 1 });
    const [{ dataDir, port }] = ensemble.members;
    const free = `clientPort=${await freePort()}`;
    expect(await refusal(`dataDir=${directory.path}/new`, `clientPort=${port}`)).toMatch(
      /already in use\. Stop the program/,
    );
    expect(await refusal(`dataDir=${dataDir}`, free)).toMatch(/locked by another server\. Stop that one/);
    expect(await refusal(`dataDir=${dataDir}/myid`, free)).toMatch(/is a file.*Choose a directory/);
    expect(await refusal(`dataDir=${dataDir}`, 'clientPort=many')).toMatch(/zoo\.cfg: clientPort is "many"\. Give/);
  });

  test('elects member 2 when started in the order 1, 2, 3', async () => {
    ensemble = await prepareEnsemble({ observers: 1 });
    const [first, ...rest] = ensemble.members;
    first.launch();
    for (const member of rest) await member.start();
    await first.process.waitForOutput(/Serving/);
    const modes = await Promise.all(ensemble.members.map((member) => member.mode()));
    expect(modes).toEqual(['follower', 'leader', 'follower', 'observer']);
  });

  test('replicates, and reads back after kill -9, the largest write and the end of a session with megabytes of paths', async () => {
    ensemble = await startEnsemble();
    const auth = Array.from({ length: 50 }, (_, index) => digestCredential(`user-${index}`, 'secret'));
    const client = await connect(ensemble.connectString, { auth });
    const acl = [{ perms: Permission.All, scheme: 'auth', id: '' }];
    const overhead = client.multiBytes([{ type: 'create', path: '/large', data: '', acl }]);
    const data = Buffer.alloc(client.maxRequestBytes - overhead, 'x');
    await client.multi([{ type: 'create', path: '/large', data, acl }]);
    const long = `/${'e'.repeat(1000)}`;
    await Promise.all(
      Array.from({ length: 5000 }, () => client.create(long, '', { ephemeral: true, sequential: true })),
    );
    await client.close();

    await Promise.all(ensemble.members.map((member) => member.kill()));
    await Promise.all(ensemble.members.map((member) => member.start()));
    for (const { address } of ensemble.members) {
      const reader = await connect(address, { auth: auth.slice(-1) });
      expect((await reader.getChildren('/')).sort()).toEqual(['large', 'zookeeper']);
      expect((await reader.getData('/large')).data.equals(data)).toBe(true);
      expect((await reader.getAcl('/large')).acl).toHaveLength(50);
      await reader.close();
    }
  });
});

test('quorate ensemble runs three members and the console, and outlives its leader', async () => {
  const [httpPort, port] = await freePorts(10);
  const args = [
    'ensemble',
    '--data-dir',
    join(directory.path, 'trio'),
    '--port',
    `${port}`,
    '--http-port',
    `${httpPort}`,
  ];
  const trio = startNode([built('cli.js'), ...args]);
  try {
    await trio.waitForOutput(/Ready\./);
    const [, leader] = [...trio.output.matchAll(/member (\d): Leading/g)].at(-1);
    const pids = [...trio.output.matchAll(/member \d: Started as process (\d+)/g)].map(([, pid]) => Number(pid));
    process.kill(pids[Number(leader) - 1], 'SIGKILL');
    await trio.waitForOutput(new RegExp(`member [^${leader}]: Leading`));
    await waitUntil('the API is ready', async () => (await fetch(`http://127.0.0.1:${httpPort}/readyz`)).ok);
    expect(await trio.stop()).toMatchObject({ code: 0 });
    for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  } finally {
    await trio.kill();
  }
});
