import { create, setData } from '../wire/build';
import { logOf, scenario } from './testing/scenario';

const THREE = { voters: 3 };

describe('addresses', () => {
  it.each([0, 1, 2])(
    'are resolved at every attempt, so the member at index %d can return with a new one',
    scenario(THREE, async (scene, index) => {
      await scene.run(await scene.startAll(), create('/a', 'before'));
      const member = scene.members[index];
      member.cutPower();
      member.machine.address = scene.world.newAddress();
      member.start();
      expect(await scene.read(member, '/a')).toBe('before');
    }),
  );

  it(
    'that do not resolve stop nobody from starting, and work once they do',
    scenario(THREE, async (scene) => {
      const [unknown, ...others] = scene.members;
      unknown.machine.named = false;
      for (const member of others) member.start();
      await scene.run(await scene.settled(others), create('/a', 'without it'));
      unknown.machine.named = true;
      unknown.start();
      expect(await scene.read(unknown, '/a')).toBe('without it');
    }),
  );

  it.each(['123', '132', '213', '231', '312', '321'])(
    'may be 0.0.0.0 on a member’s own line, through a rolling restart in the order %s',
    scenario(THREE, async (scene, order) => {
      for (const member of scene.members) {
        const members = member.options.members.map((line) =>
          line.id === member.id ? { ...line, host: '0.0.0.0' } : line,
        );
        member.options = { ...member.options, members };
      }
      await scene.run(await scene.startAll(), create('/a'));
      for (const member of [...order].map((id) => scene.members[id - 1])) {
        await scene.within('the member to stop', member.stop());
        await scene.run(
          scene.members.find(({ running }) => running),
          setData('/a', `without ${member.name}`),
        );
        member.start();
        expect(await scene.read(member, '/a')).toBe(`without ${member.name}`);
      }
    }),
  );
});

describe('a stranger', () => {
  const renumbered = (options, id) => ({
    myId: 9,
    members: options.members.map((line) => (line.id === id ? { ...line, id: 9 } : line)),
  });

  it.each([
    ['a wrong secret, that dials', 2, () => ({ peerSecret: 'a guess' }), /it has another secret/],
    ['a wrong secret, that is dialled', 0, () => ({ peerSecret: 'a guess' }), /it has another secret/],
    ['an unlisted id', 2, renumbered, /as the member 9, it does not fit the member list/],
  ])(
    'with %s gets neither data nor a vote',
    scenario(THREE, async (scene, _, index, disguise, complaint) => {
      const stranger = scene.members[index];
      const [first, second] = scene.members.filter((member) => member !== stranger);
      stranger.options = { ...stranger.options, ...disguise(stranger.options, stranger.id) };
      for (const member of [first, stranger]) member.start();
      await scene.pass(3000);
      expect(scene.leader).toBeUndefined();

      second.start();
      await scene.run(await scene.settled([first, second]), create('/private'));
      await scene.pass(1000);
      expect(stranger.status).toMatchObject({ role: 'looking', zxid: 0, epoch: 0 });
      expect(logOf(first) + logOf(stranger)).toMatch(complaint);
      stranger.kill();
    }),
  );

  it(
    'without a secret does not start, unless all its peers are on loopback',
    scenario({ voters: 3, options: { peerSecret: undefined } }, async (scene) => {
      const [member] = scene.members;
      Object.assign(member, { supervised: false, excusedExits: /secret/ });
      member.start();
      await scene.until('a refusal to start', () => !member.running);
      expect(member.exits[0].message).toContain('Set QUORATE_PEER_SECRET');
    }),
  );
});
