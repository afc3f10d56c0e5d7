import { QUORUM_PORT } from '../cluster/member-list';
import { CLOSE_SESSION, create, exists, getChildren, getData, PING, remove, setData } from '../wire/build';
import { ERROR } from '../wire/messages';
import { newSession } from '../wire/wire-client';
import { scenario, TIMEOUT_MS } from './testing/scenario';

const THREE = { voters: 3 };
const DAY_MS = 86_400_000;

const expiries = (scene) => scene.entries.filter(({ cause }) => cause.kind === 'expire');

describe('a session', () => {
  it(
    'moves from member to member with its ephemeral, and outlives each leader',
    scenario({ voters: 3, observers: 1 }, async (scene) => {
      let client = await scene.connect(await scene.startAll());
      const { sessionId } = client.credentials;
      await client.send(create('/mine', '', 'ephemeral'));
      for (const member of scene.members) {
        const { leader } = scene;
        leader.cutPower();
        await scene.pass(2000);
        leader.start();
        client = await scene.connect(member, client.credentials);
        expect((await client.send(exists('/mine'))).result.stat.ephemeralOwner).toBe(sessionId);
      }
    }),
  );

  it(
    'never meets an older state on a member that lags',
    scenario(THREE, async (scene) => {
      const leader = await scene.startAll();
      const [lagging] = scene.followers;
      const client = await scene.connect(leader);
      await scene.pass(200);
      for (const socket of scene.socketsBetween(leader, lagging, QUORUM_PORT)) socket.stall(500);
      const { zxid } = await client.send(create('/new', 'seen'));
      expect(lagging.status.zxid).toBeLessThan(zxid);
      const moved = scene.attempt(lagging, client.credentials);
      expect((await moved.send(getData('/new'))).result.data).toBe('seen');
    }),
  );

  it(
    'does not run a write that its abandoned connection forwards late',
    scenario(THREE, async (scene) => {
      const leader = await scene.startAll();
      const [left, next] = scene.followers;
      const client = await scene.connect(left);
      await client.send(create('/a'));
      for (const socket of scene.socketsBetween(left, leader, QUORUM_PORT)) socket.stall(500);
      const late = client.send(setData('/a', 'older'));
      await scene.pass(10);
      const moved = await scene.connect(next, client.credentials);
      await moved.send(setData('/a', 'newer'));
      await scene.pass(1000);
      expect(await late).toBeUndefined();
      expect((await moved.send(getData('/a'))).result).toMatchObject({ data: 'newer', stat: { version: 1 } });
    }),
  );

  it.each([
    ['pings', PING],
    ['reads', getData('/')],
  ])(
    'that only %s on a follower survives clock steps and a new leader, while a silent one expires',
    scenario(THREE, async (scene, _, request) => {
      const leader = await scene.startAll();
      const [busy, silent] = [
        await scene.connectSilent(scene.followers[0]),
        await scene.connectSilent(scene.followers[1]),
      ];
      await silent.send(create('/silent', '', 'ephemeral'));
      const silentFromMs = scene.nowMs;
      for (let round = 0; round < 12; round++) {
        for (const machine of scene.machines) machine.wallOffsetMs += round % 3 === 2 ? -5 * DAY_MS : DAY_MS;
        if (round === 6) leader.kill();
        expect(await busy.send(request)).toBeDefined();
        await scene.pass(TIMEOUT_MS / 3);
      }
      expect(expiries(scene).map(({ cause }) => cause.sessionId)).toEqual([silent.credentials.sessionId]);
      expect(expiries(scene)[0].atMs - silentFromMs).toBeLessThan(TIMEOUT_MS + 500);
      expect((await busy.send(exists('/silent'))).result.stat).toBeUndefined();
      expect(await scene.attempt(scene.leader, silent.credentials).welcomed).toBe(false);
    }),
  );

  it(
    'gets a deep mixed pipeline answered in order on a follower, each read seeing just the writes before it',
    scenario(THREE, async (scene) => {
      await scene.startAll();
      scene.world.network.fragmentation = 0.3;
      const client = await scene.connect(scene.followers[0]);
      void client.send(create('/a', '0'));
      const [reads, expected] = [[], []];
      for (let sent = 0, value = 0; sent < 3000; sent++) {
        if (scene.world.dice.chance(0.5)) {
          void client.send(setData('/a', String(++value)));
        } else {
          reads.push(client.send(getData('/a')));
          expected.push(String(value));
        }
      }
      expect((await scene.within('the reads', Promise.all(reads))).map(({ result }) => result.data)).toEqual(expected);
    }),
  );
});

it.each([
  ['leader', (scene) => scene.leader],
  ['follower', (scene) => scene.followers[0]],
])(
  'answers no ping that reaches the %s while the expiry of its session is on its way',
  scenario(THREE, async (scene, _, choose) => {
    await scene.startAll();
    const client = await scene.connectSilent(choose(scene));
    for (const { volume } of scene.machines) volume.extraSyncMs = 2000;
    await scene.pass(TIMEOUT_MS + 1000);
    for (const { volume } of scene.machines) volume.extraSyncMs = 0;
    expect([client.closed, expiries(scene)]).toEqual([false, []]);
    expect(await client.send(PING)).toBeUndefined();
  }),
);

it.each(['closes', 'expires'])(
  'leaves no ephemeral behind when creates reach a follower just as their session %s',
  scenario(THREE, async (scene, end) => {
    const leader = await scene.startAll();
    const [follower] = scene.followers;
    const client = await scene.connectSilent(follower);
    const creates = () => [1, 2, 3].map(() => client.send(create('/e', '', 'ephemeralSequential')));
    const before = creates();
    if (end === 'closes') {
      void client.send(CLOSE_SESSION);
    } else {
      await Promise.all(before);
      // The leader orders the expiry, and slow disks hold up its commit.
      await scene.pass(TIMEOUT_MS - 500);
      for (const { volume } of scene.machines) volume.extraSyncMs = 2000;
      await scene.pass(1500);
      for (const { volume } of scene.machines) volume.extraSyncMs = 0;
    }
    expect(client.closed).toBe(false);
    expect(await scene.within('the end', Promise.all(creates()))).toEqual([undefined, undefined, undefined]);
    expect((await Promise.all(before)).map(({ result }) => result.error)).toEqual([0, 0, 0]);
    expect((await scene.run(leader, getChildren('/')))[0].children).toEqual(['zookeeper']);
  }),
);

it(
  'leaves no trace of a failed multi on the writes that are pipelined behind it',
  scenario(THREE, async (scene) => {
    await scene.startAll();
    const failing = (...steps) => ({ op: 'multi', steps: [...steps, remove('/missing')] });
    const sequential = create('/parent/n', '', 'persistentSequential');
    const results = await scene.run(
      scene.followers[0],
      create('/parent'),
      failing(sequential, create('/parent/child'), setData('/parent', 'rolled back')),
      sequential,
      failing(remove('/parent/n0000000000'), remove('/parent')),
      remove('/parent'),
      remove('/parent/n0000000000'),
      failing(sequential),
      remove('/parent', 0),
    );
    expect(results.filter(({ steps }) => steps === undefined)).toEqual([
      { error: ERROR.ok, path: '/parent' },
      { error: ERROR.ok, path: '/parent/n0000000000' },
      { error: ERROR.notEmpty },
      { error: ERROR.ok },
      { error: ERROR.ok },
    ]);
  }),
);

describe('a client of a surviving member', () => {
  it.each([0, 0.5, 1, 1.5, 2, 2.5, 3])(
    'stays connected through an election, and a write sent %d ms before the leader died runs once',
    scenario(THREE, async (scene, delayMs) => {
      const leader = await scene.startAll();
      const client = await scene.connect(scene.followers[0]);
      await client.send(create('/a'));
      await client.send(exists('/later', true));
      const inFlight = client.send(setData('/a', 'once'));
      await scene.pass(delayMs);
      leader.kill();
      expect((await scene.within('the reply', inFlight, 200)).result.stat.version).toBe(1);
      await client.send(create('/later'));
      expect(client.events).toEqual([{ type: 'created', path: '/later' }]);
    }),
  );

  it(
    'stays connected while the others give up on a frozen leader',
    scenario(THREE, async (scene) => {
      const leader = await scene.startAll();
      const load = await scene.load(scene.followers[0]);
      leader.machine.process.pause();
      await scene.pass(3000);
      await load.stop();
      expect(load.client.closed).toBe(false);
      expect(load.longestWaitMs).toBeLessThan(1400);
      leader.kill();
    }),
  );
});

describe.each([
  ['leader', (scene) => scene.leader],
  ['follower', (scene) => scene.followers[0]],
])('a %s that is cut off', (_, choose) => {
  it.each([4000, 12_000])(
    'answers no ping once its lease is over, and hangs up within a third of a %d ms timeout',
    scenario(THREE, async (scene, timeoutMs) => {
      await scene.startAll();
      const member = choose(scene);
      const client = (await scene.connectSilent(member, newSession(timeoutMs))).keepAlive(20);
      await scene.pass(500);
      const cutAtMs = scene.nowMs;
      const heal = scene.isolate(member);
      await scene.until('the session to expire', () => expiries(scene).length > 0);
      const { received, exchanges, droppedAtMs } = client.conversation;
      expect(received.at(-1).atMs - cutAtMs).toBeLessThanOrEqual(1001);
      expect(exchanges.at(-1).reply).toBeUndefined();
      expect(droppedAtMs - cutAtMs).toBeLessThanOrEqual(timeoutMs / 3);
      expect(expiries(scene)[0].atMs - received.at(-1).exchange.sentAtMs).toBeGreaterThanOrEqual(timeoutMs);
      expect(await scene.attempt(member).welcomed).toBe(false);
      heal();
    }),
  );
});
