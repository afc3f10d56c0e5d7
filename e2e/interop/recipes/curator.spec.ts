import { join } from 'node:path';
import { type Client, connect, Counter, LeaderElection, Lock, type LockLine, ReadWriteLock } from '@quorate/client';
import { CURATOR_CLASS_PATH, requirePackages } from '../../support/debian';
import { type Child, startProcess } from '../../support/processes';
import { startQuorumServer } from '../../support/server';
import type { TestServer } from '../../support/test-server';
import { waitUntil } from '../../support/wait';

let server: TestServer;
let client: Client;
let peer: Child;
let calls = 0;

async function curator(command: string): Promise<string> {
  const line = `${++calls} ${command}`;
  peer.write(`${line}\n`);
  return (await peer.waitForOutput(new RegExp(`^${line} = (.*)\n`, 'm')))[1];
}

/** Starts to acquire, and returns once it is seen to wait behind Curator. */
async function queueBehind(lock: LockLine, path: string) {
  const acquired = jest.fn((hold) => hold);
  const hold = lock.acquire().then(acquired);
  await waitUntil('both are in line', async () => (await client.getChildren(path)).length === 2);
  await client.sync();
  await client.sync();
  expect(acquired).not.toHaveBeenCalled();
  return { hold };
}

beforeAll(async () => {
  requirePackages('zookeeper', 'libcurator-recipes-java', 'default-jdk-headless');
  server = await startQuorumServer();
  client = await connect(server.connectString);
  peer = startProcess('java', ['-cp', CURATOR_CLASS_PATH, join(__dirname, 'CuratorPeer.java'), server.connectString]);
});

afterAll(async () => {
  await peer?.kill();
  await client?.close();
  await server?.stop();
});

it.each([
  ['lock', 'mutex', '/mutex', () => new Lock(client, '/mutex')],
  ['write lock', 'read', '/rw', () => new ReadWriteLock(client, '/rw').write],
  ['write lock', 'write', '/rw', () => new ReadWriteLock(client, '/rw').write],
  ['read lock', 'write', '/rw', () => new ReadWriteLock(client, '/rw').read],
])("our %s and Curator's %s lock exclude each other", async (_, theirs, path, ours) => {
  expect(await curator(`try ${theirs}`)).toBe('true');
  const { hold } = await queueBehind(ours(), path);
  await curator(`release ${theirs}`);
  await hold;
  expect(await curator(`try ${theirs}`)).toBe('false');
  await (await hold).release();
});

it("shares a read lock with Curator's", async () => {
  await new ReadWriteLock(client, '/rw').read.run(async () => expect(await curator('try read')).toBe('true'));
});

it("takes turns with Curator's LeaderLatch", async () => {
  const election = new LeaderElection(client, '/election', 'node');
  const first = await election.acquire();
  await curator('stand');
  await waitUntil('both stand', async () => (await election.candidates()).join() === 'node,java');
  expect(await curator('leader')).toBe('node');
  await first.release();
  await curator('await');
  const { hold } = await queueBehind(election, '/election');
  await curator('resign');
  await hold;
});

it("shares a counter with Curator's DistributedAtomicLong", async () => {
  const counter = new Counter(client, '/counter');
  expect([await counter.add(5), await curator('add'), await counter.add(-10)]).toEqual([5, '6', -4]);
});
