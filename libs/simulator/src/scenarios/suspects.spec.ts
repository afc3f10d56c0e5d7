import { suspectsPathOf } from '@quorate/client';
import { create, getChildren, PING, SYNC } from '../wire/build';
import { scenario, TIMEOUT_MS } from './testing/scenario';

const THREE = { voters: 3 };
const WITH_OBSERVER = { voters: 3, observers: 1 };
const SERVICE = '/services/orders';
const PLACES = [
  ['the leader', (scene) => scene.leader],
  ['a follower', (scene) => scene.followers[0]],
  ['an observer', (scene) => scene.members[3]],
];

const marksEver = (scene) => scene.entries.filter(({ cause }) => cause.kind === 'mark');

/** The cause that the session is marked with now, going by the committed history. */
function markOf(scene, { credentials }) {
  const path = `${suspectsPathOf(SERVICE)}/${credentials.sessionId.toString(16)}`;
  return scene.entries.findLast(({ cause }) => cause.path === path)?.cause.why;
}

async function begin(scene) {
  const leader = await scene.startAll();
  await scene.run(leader, create('/services'), create(SERVICE));
  return leader;
}

/** An instance that sends nothing after its registration. */
async function register(scene, member) {
  const client = await scene.connectSilent(member);
  await client.send(create(`${SERVICE}/instance`, '', 'ephemeralSequential'));
  return client;
}

const instances = async (scene) => (await scene.run(scene.leader, SYNC, getChildren(SERVICE)))[1].children;

describe.each(PLACES)('a session on %s', (_, choose) => {
  it(
    'is marked as soon as its process dies, lives on, and is cleared by a reconnect to any member',
    scenario(WITH_OBSERVER, async (scene) => {
      await begin(scene);
      for (const next of scene.members) {
        const client = await register(scene, choose(scene));
        client.process.machine.kill();
        await scene.until('the mark', () => markOf(scene, client) === 'socket-lost', 20);
        await scene.pass(500);
        const resumed = await scene.connect(next, client.credentials);
        expect(markOf(scene, resumed)).toBeUndefined();
      }
      expect(await instances(scene)).toHaveLength(4);
    }),
  );

  it(
    'is marked after two thirds of its timeout in silence, and cleared by its next ping',
    scenario(WITH_OBSERVER, async (scene) => {
      await begin(scene);
      const client = await register(scene, choose(scene));
      await scene.pass((2 * TIMEOUT_MS) / 3 - 20);
      expect(marksEver(scene)).toEqual([]);
      await scene.until('the mark', () => markOf(scene, client) === 'silent', 350);
      await client.send(PING);
      await scene.until('the mark to go', () => markOf(scene, client) === undefined, 250);
      expect(await instances(scene)).toHaveLength(1);
    }),
  );
});

describe('a change of leader', () => {
  it(
    'keeps the marks, which a ping or a reconnect still clears',
    scenario(THREE, async (scene) => {
      const former = await begin(scene);
      const [follower] = scene.followers;
      const silent = await register(scene, follower);
      await scene.until('the mark', () => markOf(scene, silent) === 'silent');
      const lost = await register(scene, follower);
      lost.close();
      await scene.until('the mark', () => markOf(scene, lost) === 'socket-lost');
      former.kill();
      await scene.pass(1000);
      expect([markOf(scene, silent), markOf(scene, lost)]).toEqual(['silent', 'socket-lost']);

      await silent.send(PING);
      await scene.connect(follower, lost.credentials);
      await scene.pass(250);
      expect([markOf(scene, silent), markOf(scene, lost)]).toEqual([undefined, undefined]);
      expect(await instances(scene)).toHaveLength(2);
    }),
  );

  it.each([
    ['killed', (leader) => leader.kill()],
    ['frozen', (leader) => leader.machine.process.pause()],
  ])(
    'does not hide a socket that closed just after the leader was %s',
    scenario(THREE, async (scene, _, depose) => {
      const former = await begin(scene);
      const others = scene.followers;
      const client = await register(scene, others[0]);
      depose(former);
      client.process.machine.kill();
      await scene.settled(others);
      await scene.until('the mark', () => markOf(scene, client) === 'socket-lost', 250);
      former.kill();
    }),
  );
});

const stop = (member) => (member.kill(), () => member.start());
const cutPower = (member) => (member.cutPower(), () => member.start());
const freeze = ({ machine: { process } }) => (process.pause(), () => process.resume());

it.each([
  ['a leader that hands over', 8000, ({ leader }) => (void leader.stop(), [() => leader.start()])],
  ['a killed leader', 8000, ({ leader }) => [stop(leader)]],
  ['a killed follower', 8000, ({ followers }) => [stop(followers[0])]],
  ['a leader without power', 12_000, ({ leader }) => [cutPower(leader)]],
  ['a frozen leader', 12_000, ({ leader }) => [freeze(leader)]],
  ['a frozen follower', 12_000, ({ followers }) => [freeze(followers[0])]],
  ['a leader that is cut off', 12_000, (scene) => [scene.isolate(scene.leader)]],
  ['a follower that is cut off', 12_000, (scene) => [scene.isolate(scene.followers[0])]],
  ['a restart of every member', 3000, ({ members }) => members.map(stop)],
  ['a power cut of every member', 3000, ({ members }) => members.map(cutPower)],
  ['a freeze of every member', 5000, ({ members }) => members.map(freeze)],
])(
  'makes nobody suspect through %s',
  scenario(THREE, async (scene, _, outageMs, strike) => {
    await begin(scene);
    // The production client with its defaults, on every member, each at another point between two pings.
    const clients = [];
    while (new Set(clients.map(({ server }) => server.host)).size < 3 || clients.length < 6) {
      const client = scene.newClient(scene.addClientProcess(), {});
      await scene.within('an instance', client.create(`${SERVICE}/${clients.length}`, '', { ephemeral: true }));
      clients.push(client);
      await scene.pass(550);
    }
    const cures = strike(scene);
    await scene.pass(outageMs);
    for (const cure of cures) cure();
    await scene.pass(10_000);
    expect(marksEver(scene)).toEqual([]);
    expect(await instances(scene)).toHaveLength(clients.length);
  }),
);
