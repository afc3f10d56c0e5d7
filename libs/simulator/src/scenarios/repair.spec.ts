import { Span } from '@quorate/protocol';
import { filesOf } from '../faults/damage-faults';
import { create, setData, SYNC } from '../wire/build';
import { logOf, lose, NO_HISTORY, rot, scenario } from './testing/scenario';

const THREE = { voters: 3 };

it(
  'leaves equal digests after kill -9 under load',
  scenario({ voters: 3, options: { snapshotAfterBytes: 3000 } }, async (scene) => {
    await scene.startAll();
    for (const victim of [...scene.members, ...scene.members]) {
      const load = await scene.load(victim, () => create('/n', '', 'persistentSequential'), 0);
      await scene.pass(scene.world.dice.between(20, 200));
      victim.kill();
      victim.start();
      await load.stop();
    }
    await scene.settled();
    expect(new Set(scene.members.map(({ status }) => `${status.zxid} ${status.digest}`)).size).toBe(1);
  }),
);

describe.each([
  [
    'a damaged log',
    /is damaged at byte .* neither serves nor votes/,
    (member) => rot(member, filesOf(member, 'log.')[0], 70),
  ],
  ['a missing log', /is missing.* neither serves nor votes/, (member) => lose(member, filesOf(member, 'log.')[0])],
  ['an emptied directory', /neither serves nor votes/, (member) => member.machine.volume.erase()],
])('a member with %s', (_, complaint, damage) => {
  it(
    'says so, and neither serves nor votes until the member that has its writes repairs it',
    scenario(THREE, async (scene) => {
      const leader = await scene.startAll();
      const [damaged, stale] = scene.followers;
      await scene.run(leader, create('/a', 'old'));
      await scene.settled();
      stale.kill();
      await scene.run(leader, setData('/a', 'acknowledged'));
      for (const member of [leader, damaged]) member.kill();
      damage(damaged);

      for (const member of [damaged, stale]) member.start();
      await scene.pass(5000);
      expect(scene.leader).toBeUndefined();
      expect(await scene.attempt(damaged).welcomed).toBe(false);
      expect(logOf(damaged)).toMatch(complaint);

      leader.start();
      expect(await scene.read(damaged, '/a')).toBe('acknowledged');
      // Repaired, it counts again, also after a restart.
      for (const member of [leader, damaged]) member.cutPower();
      damaged.start();
      expect(await scene.read(stale, '/a')).toBe('acknowledged');
    }),
  );
});

it(
  'applies nothing uncommitted from older logs when the snapshot that a leader sent is damaged',
  scenario({ voters: 3, options: NO_HISTORY }, async (scene) => {
    const former = await scene.startAll();
    const others = scene.followers;
    const client = await scene.connect(former);
    for (const { machine } of others) machine.process.pause();
    void client.send(create('/never'));
    await scene.pass(50);
    for (const member of scene.members) member.kill();
    for (const member of others) member.start();
    await scene.run(await scene.settled(others), create('/a'));
    await scene.startAll();
    former.kill();
    rot(former, filesOf(former, 'snapshot.').at(-1));
    former.start();
    expect(await scene.read(former, '/never')).toBeUndefined();
    expect(logOf(former)).toContain('Trying the older snapshot and logs');
  }),
);

describe.each([
  ['follower', (scene) => scene.followers[0]],
  ['leader', (scene) => scene.leader],
])('a %s whose state differs', (_, choose) => {
  /** Alters the tree behind the log's back, as a bug or bad memory would. */
  async function diverge(scene) {
    const leader = await scene.startAll();
    await scene.run(leader, create('/a', 'right'));
    await scene.settled();
    const member = choose(scene);
    const client = await scene.connect(member);
    const { tree } = member.server.clients;
    tree.setData(tree.existing(Span.of('/a')), Span.of('wrong'));
    member.diverged = true;
    await client.send(SYNC);
    return { member, client };
  }

  it(
    'says so, stops serving, and is repaired from the quorum',
    scenario(THREE, async (scene) => {
      const { member, client } = await diverge(scene);
      await scene.until('the connection to close', () => client.closed, 500);
      expect(logOf(member)).toContain("This member's state differs from the quorum's");
      expect(await scene.read(member, '/a')).toBe('right');
      expect(scene.members.filter((each) => logOf(each).includes('Installed a snapshot'))).toEqual([member]);
    }),
  );

  it(
    'does not vote before it is repaired',
    scenario(THREE, async (scene) => {
      const { member } = await diverge(scene);
      const [down, other] = scene.members.filter((each) => each !== member);
      member.machine.volume.extraSyncMs = 100;
      await scene.until('the complaint', () => logOf(member).includes('state differs'));
      const heal = scene.isolate(member);
      await scene.pass(1500);
      down.kill();
      await scene.pass(1500);
      heal();
      await scene.pass(5000);
      expect([scene.leader, other.role]).toEqual([undefined, 'looking']);
      down.start();
      expect(await scene.read(member, '/a')).toBe('right');
    }),
  );
});
