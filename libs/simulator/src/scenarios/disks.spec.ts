import { filesOf } from '../faults/damage-faults';
import { create, getData, remove, setData } from '../wire/build';
import { OPEN_ACL } from '../wire/messages';
import { atEveryStep, logOf, lose, rot, scenario } from './testing/scenario';

const SNAPSHOTS = { snapshotAfterBytes: 2000 };
const LONE = { voters: 1, options: SNAPSHOTS };
const PADDING = '.'.repeat(300);

const padded = (n) => setData('/', n + PADDING);
const snapshotCount = ({ machine }) => machine.volume.renamed.filter((path) => path.includes('snapshot')).length;

/** A lone server that has made three snapshots, has written more, and is down. */
async function afterSnapshots(scene) {
  const member = await scene.startAll();
  const load = await scene.load(member, padded);
  await scene.until('three snapshots', () => snapshotCount(member) === 3);
  await load.stop();
  await scene.run(member, create('/last', 'kept'));
  member.kill();
  return member;
}

async function refusalOf(scene, member) {
  Object.assign(member, { supervised: false, excusedExits: /./ });
  member.start();
  await scene.until('a refusal to start', () => member.exits.length > 0);
  return member.exits[0].message;
}

describe('a full or failing disk', () => {
  const FAILURES = [
    ['ENOSPC', 'writeSynced'],
    ['ENOSPC', 'create'],
    ['ENOSPC', 'write'],
    ['EIO', 'writeSynced'],
    ['EIO', 'sync'],
    ['EIO', 'rename'],
    ['EIO', 'syncDirectory'],
    ['EIO', 'remove'],
  ];

  it.each(FAILURES)(
    'stops a leader that gets %s from %s, and the rest go on',
    scenario({ voters: 3, options: SNAPSHOTS }, async (scene, code, failing) => {
      const leader = await scene.startAll();
      const load = await scene.load(scene.followers[0], padded);
      leader.supervised = false;
      leader.machine.volume.failure = (call) => (call === failing ? code : undefined);
      await scene.until('the leader to stop', () => !leader.running);
      const before = load.acknowledged;
      await scene.until('more writes', () => load.acknowledged > before + 5, 500);
      await load.stop();
      expect(leader.exits[0].message).toContain(`The disk of /data failed: ${code}`);
      leader.machine.volume.failure = null;
      leader.start();
    }),
  );

  it.each(['ENOSPC', 'EIO'])(
    'gets no write acknowledged on %s, and costs nothing that was',
    scenario({ voters: 1 }, async (scene, code) => {
      const member = await scene.startAll();
      const client = await scene.connect(member);
      await client.send(create('/a', 'acknowledged'));
      member.machine.volume.failure = (call) => (call === 'writeSynced' ? code : undefined);
      expect(await scene.within('the connection to close', client.send(create('/b')))).toBeUndefined();
      member.machine.volume.failure = null;
      expect(await scene.read(member, '/a')).toBe('acknowledged');
    }),
  );

  it(
    'keeps a member from starting if it cannot cut off the end of its log',
    scenario(LONE, async (scene) => {
      const member = await afterSnapshots(scene);
      member.machine.volume.failure = (call) => (call === 'truncate' ? 'EIO' : undefined);
      expect(await refusalOf(scene, member)).toMatch(/cannot be used \(EIO: truncate/);
      member.machine.volume.failure = null;
      member.start();
      expect(await scene.read(member, '/last')).toBe('kept');
    }),
  );
});

describe('a lone server', () => {
  it('starts after a power cut at any step of its first start', () =>
    atEveryStep(LONE, async (scene, step) => {
      const [member] = scene.members;
      const trap = scene.atDiskStep(member, step, () => member.cutPower());
      member.start();
      await scene.until('the start', () => trap.sprung || member.role === 'standalone');
      trap.disarm();
      member.start();
      expect(await scene.run(member, create('/a'))).toEqual([{ error: 0, path: '/a' }]);
      return trap.sprung;
    }));

  it('keeps every acknowledged write through a power cut at any step of a new log, a snapshot and a purge', () =>
    atEveryStep(LONE, async (scene, step) => {
      const member = await afterSnapshots(scene);
      member.start();
      const load = await scene.load(member, (n) => create(`/n${n}`, PADDING.repeat(3)), 30);
      const trap = scene.atDiskStep(member, step, () => member.cutPower());
      await scene.until('a snapshot', () => trap.sprung || snapshotCount(member) === 4);
      await scene.pass(20);
      trap.disarm();
      member.start();
      await load.stop();
      const reads = Array.from({ length: load.acknowledged }, (_, n) => getData(`/n${n}`));
      expect((await scene.run(member, ...reads)).filter(({ error }) => error !== 0)).toEqual([]);
      expect(logOf(member)).not.toMatch(/damaged|missing|lost/);
      return trap.sprung;
    }));

  it(
    'recovers every Stat, ACL and session from a snapshot that was written during writes',
    scenario({ voters: 1, options: { snapshotAfterBytes: 1 << 20 } }, async (scene) => {
      const member = await scene.startAll();
      const { dice } = scene.world;
      const path = () => `/big${dice.integer(0, 39)}`;
      const changes = [
        (n) => setData(path(), `changed ${n}`),
        (n) => ({ op: 'setAcl', path: path(), acl: [...OPEN_ACL, `1:ip:192.0.2.${n % 250}`], version: -1 }),
        () => create(`${path()}/child`, '', 'ephemeral'),
        () => remove(`${path()}/child`),
      ];
      // Each chunk waits for the disk, so writes fall between the chunks.
      Object.assign(member.machine.volume, { extraCallMs: 10, syncMs: 0.1 });
      await scene.fill(member, 40);
      const loads = await Promise.all([1, 2, 3, 4].map(() => scene.load(member, (n) => dice.pick(changes)(n), 0)));
      await scene.until('a snapshot', () => snapshotCount(member) > 0);
      for (const load of loads) await load.stop();
      const { zxid, digest, sessionCount } = member.status;
      member.cutPower();
      await scene.startAll();
      expect(member.status).toMatchObject({ zxid, digest, sessionCount });
      expect(logOf(member)).not.toContain('damaged');
    }),
  );

  it(
    'refuses to start on damage before the end of its log',
    scenario({ voters: 1 }, async (scene) => {
      const member = await scene.startAll();
      for (const name of ['/a', '/b']) await scene.run(member, create(name, 'findable'));
      member.kill();
      const [log] = filesOf(member, 'log.');
      rot(member, log, member.machine.volume.open(log).bytes.indexOf('findable'));
      expect(await refusalOf(scene, member)).toMatch(/log\.1 is damaged at byte \d+\. Restore/);
    }),
  );

  it.each([
    ['damaged', rot],
    ['missing', lose],
  ])(
    'keeps the snapshot before the newest and its logs, and falls back on them if the newest is %s',
    scenario(LONE, async (scene, _, spoil) => {
      const member = await afterSnapshots(scene);
      const snapshots = filesOf(member, 'snapshot.');
      expect(filesOf(member, 'log.')).toEqual(snapshots.map((path) => path.replace('snapshot', 'log')));
      expect(snapshots).toHaveLength(2);
      spoil(member, snapshots[1]);
      member.start();
      expect(await scene.read(member, '/last')).toBe('kept');
    }),
  );

  it.each([
    ['both snapshots are damaged', ({ snapshots }) => ({ damaged: snapshots })],
    ['both snapshots are missing', ({ snapshots }) => ({ missing: snapshots })],
    [
      'the logs do not reach the older snapshot',
      ({ snapshots, logs }) => ({ damaged: [snapshots[1]], missing: [logs[0]] }),
    ],
    ['the newest log is missing', ({ logs }) => ({ missing: [logs[1]] })],
  ])(
    'refuses to start if %s',
    scenario(LONE, async (scene, _, choose) => {
      const member = await afterSnapshots(scene);
      const { damaged = [], missing = [] } = choose({
        snapshots: filesOf(member, 'snapshot.'),
        logs: filesOf(member, 'log.'),
      });
      for (const path of damaged) rot(member, path);
      for (const path of missing) lose(member, path);
      expect(await refusalOf(scene, member)).toMatch(/is (damaged|missing).*Restore the data directory/);
    }),
  );
});
