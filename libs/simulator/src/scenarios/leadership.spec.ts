import { create, getData, setData, SYNC } from '../wire/build';
import { logOf, scenario } from './testing/scenario';

const THREE = { voters: 3 };

describe('an election', () => {
  it(
    'makes 2 the leader and 3 a follower when they start in the order 1, 2, 3',
    scenario(THREE, async (scene) => {
      for (const member of scene.members) {
        member.start();
        await scene.pass(1000);
      }
      expect(scene.members.map(({ role }) => role)).toEqual(['follower', 'leader', 'follower']);
    }),
  );

  it(
    'prefers the longer history to the higher id',
    scenario(THREE, async (scene) => {
      const [one, two, three] = scene.members;
      await scene.run(await scene.startAll(), SYNC);
      await scene.settled();
      three.kill();
      await scene.run(one, create('/late'));
      for (const member of [one, two]) member.kill();
      for (const member of [one, three]) member.start();
      expect(await scene.settled([one, three])).toBe(one);
    }),
  );

  it.each([
    ['a restart', (scene, member) => (member.kill(), () => member.start())],
    ['a partition', (scene, member) => scene.isolate(member)],
    ['a pause', (scene, { machine }) => (machine.process.pause(), () => machine.process.resume())],
  ])(
    'is not caused by a former leader that returns from %s',
    scenario(THREE, async (scene, _, remove) => {
      const former = await scene.startAll();
      const bringBack = remove(scene, former);
      const leader = await scene.settled(scene.members.filter((member) => member !== former));
      const { epoch } = scene;
      await scene.pass(5000);
      bringBack();
      await scene.pass(3000);
      expect([scene.leader, scene.epoch, former.role]).toEqual([leader, epoch, 'follower']);
    }),
  );

  it.each(['the leader', 'every member'])(
    'is not caused by fsyncs of three seconds on %s',
    scenario(THREE, async (scene, whom) => {
      const leader = await scene.startAll();
      const { epoch } = scene;
      const load = await scene.load(scene.followers[0]);
      for (const { machine } of whom === 'the leader' ? [leader] : scene.members) machine.volume.extraSyncMs = 3000;
      await scene.pass(10_000);
      for (const { volume } of scene.machines) volume.extraSyncMs = 0;
      await load.stop();
      expect([scene.epoch, load.client.closed]).toEqual([epoch, false]);
      // Two followers are a majority without the leader's disk.
      expect(load.longestWaitMs > 3000).toBe(whom === 'every member');
    }),
  );

  it(
    'is not caused by snapshots on slow disks',
    scenario({ voters: 3, options: { snapshotAfterBytes: 100_000 } }, async (scene) => {
      const leader = await scene.startAll();
      const { epoch } = scene;
      for (const { volume } of scene.machines) volume.syncMs = 300;
      await scene.fill(leader, 40);
      const load = await scene.load(leader);
      await scene.until('snapshots', () =>
        scene.machines.every(({ volume }) => /snapshot/.test(volume.renamed.join())),
      );
      await load.stop();
      expect([scene.epoch, load.client.closed]).toEqual([epoch, false]);
    }),
  );
});

describe('a quorum', () => {
  it(
    'is needed: a leader with a minority acknowledges no write, and steps down',
    scenario({ voters: 5 }, async (scene) => {
      const leader = await scene.startAll();
      const minority = [leader, scene.followers[0]];
      const clients = [await scene.connect(minority[0]), await scene.connect(minority[1])];
      const heal = scene.isolate(...minority);
      const replies = Promise.all(clients.map((client, n) => client.send(create(`/minority${n}`))));
      await scene.until('the leader to step down', () => leader.role === 'looking', 1300);
      expect(await scene.within('the connections to close', replies)).toEqual([undefined, undefined]);
      await scene.run(
        await scene.settled(scene.members.filter((member) => !minority.includes(member))),
        create('/majority'),
      );
      heal();
      expect(await scene.read(leader, '/minority0')).toBeUndefined();
    }),
  );

  it(
    'does not count observers, which serve reads and forward writes',
    scenario({ voters: 3, observers: 2 }, async (scene) => {
      const leader = await scene.startAll();
      const [observer, ...followers] = [scene.members[4], ...scene.followers];
      const client = await scene.connect(observer);
      expect(observer.role).toBe('observer');
      void client.send(create('/a', 'through an observer'));
      expect((await client.send(getData('/a'))).result.data).toBe('through an observer');

      for (const { machine } of followers) machine.process.pause();
      expect(await scene.within('the connection to close', client.send(setData('/a', 'no quorum')))).toBeUndefined();
      await scene.pass(3000);
      expect([scene.leader, leader.role, observer.role]).toEqual([undefined, 'looking', 'looking']);
      for (const { machine } of followers) machine.process.resume();
    }),
  );

  it.each([
    ['cut off', (scene, leader) => ({ heal: scene.isolate(leader), wake() {} })],
    [
      'paused',
      (scene, leader) => {
        leader.machine.process.pause();
        return { heal: scene.isolate(leader), wake: () => leader.machine.process.resume() };
      },
    ],
  ])(
    'confirms a sync, so a leader that was %s never follows one with a stale read',
    scenario(THREE, async (scene, _, depose) => {
      const former = await scene.startAll();
      const client = await scene.connect(former);
      await client.send(create('/a', 'old'));
      const { heal, wake } = depose(scene, former);
      const early = client.send(SYNC);
      await scene.run(await scene.settled(scene.members.filter((member) => member !== former)), setData('/a', 'new'));
      const late = [client.send(SYNC), client.send(getData('/a'))];
      wake();
      expect(await scene.within('the end', Promise.all([early, ...late]))).toEqual([undefined, undefined, undefined]);
      heal();
      expect(await scene.read(former, '/a')).toBe('new');
    }),
  );
});

describe('a leader', () => {
  it(
    'hands over when it is stopped, before any heartbeat is missed',
    scenario(THREE, async (scene) => {
      const leader = await scene.startAll();
      const loads = await Promise.all(scene.followers.map((follower) => scene.load(follower, undefined, 0)));
      const own = await scene.connect(leader);
      leader.machine.volume.extraSyncMs = 20;
      const inFlight = own.send(create('/last'));
      await scene.pass(0.6);
      await scene.within('the leader to stop', leader.stop());
      await scene.pass(300);
      for (const load of loads) await load.stop();
      expect((await inFlight).result.path).toBe('/last');
      expect(loads.map(({ client }) => client.closed)).toEqual([false, false]);
      expect(Math.max(...loads.map(({ longestWaitMs }) => longestWaitMs))).toBeLessThan(100);
      expect(logOf(leader)).toContain('No longer leading: it is shutting down');
    }),
  );

  it(
    'gives way at once to a member that has promised a later epoch, even with writes in flight',
    scenario(THREE, async (scene) => {
      const former = await scene.startAll();
      const others = scene.followers;
      const client = await scene.connect(former);
      const heal = scene.isolate(former);
      void client.send(create('/in-flight'));
      await scene.pass(10);
      former.machine.process.pause();
      const successor = await scene.settled(others);
      await scene.run(successor, create('/a'));
      successor.kill();
      heal();
      former.machine.process.resume();
      await scene.settled(scene.members.filter((member) => member !== successor));
      expect(await scene.read(former, '/a')).toBe('');
    }),
  );

  it.each([1, 3])('starts a new epoch before the zxid counter overflows, with %d voters', (voters) =>
    scenario({ voters, options: { maxZxidCounter: 20 } }, async (scene) => {
      await scene.startAll();
      const [member] = scene.members;
      const client = await scene.connect(member);
      const writes = Array.from({ length: 70 }, (_, n) => client.send(create(`/e${n}`, '', 'ephemeral')));
      const zxids = (await scene.within('the writes', Promise.all(writes))).map(({ zxid }) => zxid);
      expect(zxids).toEqual([...new Set(zxids)].sort((a, b) => a - b));
      expect(Math.max(...zxids.map((zxid) => zxid % 2 ** 32))).toBeLessThanOrEqual(20);

      for (const each of scene.members) each.cutPower();
      await scene.startAll();
      const resumed = await scene.connect(member, client.credentials);
      expect((await resumed.send(getData('/e69'))).result.stat.ephemeralOwner).toBe(client.credentials.sessionId);
    })(),
  );
});
