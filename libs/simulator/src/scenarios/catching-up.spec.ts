import { QUORUM_PORT } from '../cluster/member-list';
import { CLOSE_SESSION, create, exists, setData } from '../wire/build';
import { atEveryStep, logOf, NO_HISTORY, scenario } from './testing/scenario';

const THREE = { voters: 3 };
const BY_SNAPSHOT = { voters: 3, options: NO_HISTORY };
const WAYS = [
  ['a diff', THREE],
  ['a snapshot', BY_SNAPSHOT],
];

/** Three members that all have some data: the leader, then the followers. */
async function begin(scene) {
  const leader = await scene.startAll();
  await scene.run(leader, create('/a', 'first'));
  await scene.settled();
  return [leader, ...scene.followers];
}

/** Starts two members, and cuts the power of all at a step of the second one's joining. Says whether that step came. */
async function cutPowerWhileJoining(scene, source, joiner, step) {
  const cutAll = () => scene.members.forEach((member) => member.cutPower());
  joiner.machine.volume.syncMs = 20;
  const trap = scene.atDiskStep(joiner, step, cutAll);
  source.start();
  joiner.start();
  await scene.until('the join', () => trap.sprung || joiner.role === 'follower');
  trap.disarm();
  cutAll();
  return trap.sprung;
}

describe.each(WAYS)('joining by %s', (_, shape) => {
  it('stores the history before the epoch, so a power cut at any step cannot elect a member that lacks writes', () =>
    atEveryStep(shape, async (scene, step) => {
      const [leader, follower, joiner] = await begin(scene);
      joiner.kill();
      await scene.run(leader, setData('/a', 'acknowledged'), create('/b'));
      for (const member of [leader, follower]) member.kill();
      const sprung = await cutPowerWhileJoining(scene, follower, joiner, step);
      for (const member of [leader, joiner]) member.start();
      expect(await scene.read(joiner, '/a')).toBe('acknowledged');
      return sprung;
    }));

  it('acknowledges only what is durable, so a power cut at any step loses nothing that the new leader applied', () =>
    atEveryStep(shape, async (scene, step) => {
      const [leader, other, joiner] = await begin(scene);
      const client = await scene.connect(leader);
      for (const member of [other, joiner]) member.machine.process.pause();
      void client.send(setData('/a', 'only the leader logged this'));
      await scene.pass(50);
      for (const member of scene.members) member.kill();
      const before = scene.ledger.lastZxid;
      const sprung = await cutPowerWhileJoining(scene, leader, joiner, step);
      const wasApplied = scene.ledger.lastZxid > before;
      for (const member of [other, joiner]) member.start();
      const allowed = ['only the leader logged this', ...(wasApplied ? [] : ['first'])];
      expect(allowed).toContain(await scene.read(other, '/a'));
      expect(sprung || wasApplied).toBe(true);
      return sprung;
    }));

  it(
    'works under constant writes, without an election or a second attempt',
    scenario(shape, async (scene) => {
      const [leader, follower, joiner] = await begin(scene);
      const { epoch } = scene;
      joiner.kill();
      const loads = [await scene.load(leader, undefined, 0), await scene.load(follower, undefined, 0)];
      await scene.pass(100);
      joiner.machine.volume.syncMs = 20;
      joiner.logLines.length = 0;
      joiner.start();
      await scene.settled();
      for (const load of loads) await load.stop();
      expect(scene.epoch).toBe(epoch);
      expect(logOf(joiner).match(/Following|No longer/g)).toEqual(['Following']);
      expect(Math.max(...loads.map(({ longestWaitMs }) => longestWaitMs))).toBeLessThan(20);
    }),
  );
});

it(
  'passes on without a gap what a member received while it was catching up, once it leads',
  scenario({ voters: 5 }, async (scene) => {
    const [leader, lagging, joiner, ...rest] = await begin(scene);
    for (const member of [lagging, joiner]) member.kill();
    const load = await scene.load(leader, (n) => create(`/n${n}`), 0);
    await scene.pass(100);
    joiner.start();
    await scene.settled([leader, joiner]);
    await load.stop();
    // It alone gets one more entry, so it must win.
    for (const member of rest) member.machine.process.pause();
    void load.client.send(create('/last'));
    await scene.pass(50);
    for (const member of [leader, ...rest]) member.kill();
    for (const member of [lagging, rest[0]]) member.start();
    expect(await scene.settled([joiner, lagging, rest[0]])).toBe(joiner);
    expect(await scene.read(lagging, `/n${load.acknowledged - 1}`)).toBe('');
    expect(logOf(lagging)).not.toContain('Installed a snapshot');
  }),
);

it(
  'applies an entry whose proposal a member had logged when its link broke, and whose commit it never got',
  scenario(THREE, async (scene) => {
    const [leader, follower] = await begin(scene);
    const client = await scene.connect(leader);
    await client.send(create('/ephemeral', '', 'ephemeral'));
    await scene.pass(50);
    // So that the others cannot commit the entry before this one has logged it.
    for (const member of scene.members) member.machine.volume.extraSyncMs = member === follower ? 0 : 50;
    let heal;
    scene.atDiskStep(follower, 1, () => (heal = scene.isolate(follower)));
    const { zxid } = await client.send(CLOSE_SESSION);
    await scene.pass(2000);
    expect(follower.status.zxid).toBeLessThan(zxid);
    heal();
    await scene.settled();
    expect(follower.status).toMatchObject({ zxid: leader.status.zxid, digest: leader.status.digest });
    expect(await scene.read(follower, '/ephemeral')).toBeUndefined();
  }),
);

it('drops what only a former leader logged, for good, whatever step a power cut interrupts', () =>
  atEveryStep(THREE, async (scene, step) => {
    const [former, ...others] = await begin(scene);
    const client = await scene.connect(former);
    for (const member of others) member.machine.process.pause();
    void client.send(setData('/a', 'never committed'));
    await scene.pass(50);
    for (const member of scene.members) member.kill();
    for (const member of others) member.start();
    await scene.run(await scene.settled(others), create('/b'));
    const trap = scene.atDiskStep(former, step, () => former.cutPower());
    former.start();
    await scene.until('the join', () => trap.sprung || former.role === 'follower');
    trap.disarm();
    former.cutPower();
    former.start();
    expect(await scene.read(former, '/a')).toBe('first');
    expect(logOf(former)).toContain('Dropping the entries after');
    expect(logOf(former)).not.toContain('damaged');
    return trap.sprung;
  }));

describe('a snapshot from the leader', () => {
  it.each(['a broken link', 'a power cut'])('is installed whole or not at all, whatever step %s interrupts', (fault) =>
    atEveryStep({ voters: 3, options: { retainedHistoryBytes: 20_000 } }, async (scene, step) => {
      const [leader, , joiner] = await begin(scene);
      joiner.kill();
      await scene.fill(leader, 10);
      const trap = scene.atDiskStep(joiner, step, () => {
        if (fault === 'a power cut') joiner.cutPower();
        else for (const socket of scene.socketsBetween(leader, joiner, QUORUM_PORT)) socket.reset();
      });
      joiner.start();
      await scene.until('the join', () => trap.sprung || joiner.role === 'follower');
      trap.disarm();
      joiner.start();
      await scene.run(joiner, setData('/a', 'after'));
      joiner.cutPower();
      joiner.start();
      expect(await scene.read(joiner, '/a')).toBe('after');
      expect(logOf(joiner)).toContain('Installed a snapshot');
      expect(logOf(joiner)).not.toMatch(/damaged|missing/);
      return trap.sprung;
    }),
  );

  it(
    'closes the member’s connections, and a restored watch reports what it skipped',
    scenario(BY_SNAPSHOT, async (scene) => {
      const [leader, follower] = await begin(scene);
      const client = await scene.connect(follower);
      await client.send(exists('/b', true));
      const heal = scene.isolate(follower);
      for (const socket of scene.socketsBetween(leader, follower, QUORUM_PORT)) socket.reset();
      await scene.run(leader, create('/b'));
      expect(client.closed).toBe(false);
      heal();
      await scene.until('the connection to close', () => client.closed, 500);
      expect(logOf(follower)).toContain('Installed a snapshot');

      const resumed = await scene.connect(follower, client.credentials);
      const paths = { data: [], exist: ['/b'], children: [], persistent: [], recursive: [] };
      await resumed.send({ op: 'setWatches', seenZxid: client.credentials.seenZxid, paths });
      expect(resumed.events).toEqual([{ type: 'created', path: '/b' }]);
    }),
  );

  it.each([
    ['link', (scene, leader, joiner) => (scene.world.link(leader.machine, joiner.machine).bytesPerMs = 100)],
    ['disk', (scene, leader, joiner) => (joiner.machine.volume.extraSyncMs = 1500)],
  ])(
    'arrives at the first attempt over a slow %s, while the leader serves',
    scenario(BY_SNAPSHOT, async (scene, _, slowDown) => {
      const [leader, , joiner] = await begin(scene);
      joiner.kill();
      await scene.fill(leader, 40);
      const load = await scene.load(leader, undefined, 100);
      leader.logLines.length = 0;
      slowDown(scene, leader, joiner);
      const startMs = scene.nowMs;
      joiner.start();
      await scene.until('the transfer', () => joiner.role === 'follower', 60_000);
      await load.stop();
      joiner.machine.volume.extraSyncMs = 0;
      expect(scene.nowMs - startMs).toBeGreaterThan(10_000);
      expect(leader.logLines).toEqual([`Sending a snapshot to the member ${joiner.id}.`]);
      expect(load.longestWaitMs).toBeLessThan(20);
    }),
  );
});

describe.each([
  ['to', (scene, leader, follower) => scene.world.block([leader.machine], [follower.machine])],
  ['from', (scene, leader, follower) => scene.world.block([follower.machine], [leader.machine])],
])('a black hole on the way %s one follower', (_, blackHole) => {
  it.each(['in service', 'in the middle of a snapshot'])(
    'holds up no write, %s',
    scenario(BY_SNAPSHOT, async (scene, when) => {
      const [leader, other, follower] = await begin(scene);
      const { epoch } = scene;
      const load = await scene.load(other, undefined, 50);
      if (when !== 'in service') {
        follower.kill();
        await scene.fill(leader, 80);
        scene.world.link(leader.machine, follower.machine).bytesPerMs = 5000;
        leader.logLines.length = 0;
        follower.start();
        await scene.until('the transfer', () => logOf(leader).includes('Sending a snapshot'));
      }
      const heal = blackHole(scene, leader, follower);
      await scene.pass(5000);
      await load.stop();
      expect([scene.epoch, load.client.closed, follower.role]).toEqual([epoch, false, 'looking']);
      expect(load.longestWaitMs).toBeLessThan(20);
      heal();
    }),
  );
});
