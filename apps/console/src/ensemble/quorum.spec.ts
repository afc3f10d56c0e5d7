import { transitions, verdictOn } from './quorum';

const ensemble = (...members) =>
  members.map((member, index) => {
    const [role, epoch = '1'] = member.split('@');
    return { id: `${index + 1}`, role, epoch: Number(epoch) };
  });

test.each([
  [['follower', 'leader', 'observer'], 'success', 'Member 2 leads'],
  [['standalone'], 'success', 'Member 1 leads'],
  [['follower', 'unreachable', 'leader'], 'warning', 'Member 3 leads'],
  [['leader@1', 'leader@2', 'looking'], 'warning', 'Member 2 leads'],
  [['looking', 'unreachable', 'unreachable'], 'error', 'No leader in sight'],
])('%j is a %s: %s', (members, tone, headline) => {
  expect(verdictOn(ensemble(...members))).toMatchObject({ tone, headline });
});

test('a failover names the new leader and the lost one, and not who went on following', () => {
  const changed = transitions(
    ensemble('follower', 'leader', 'follower'),
    ensemble('follower@2', 'unreachable', 'leader@2'),
  );
  expect(changed.map(({ id, role }) => `${id} ${role}`)).toEqual(['3 leader', '2 unreachable']);
});

test('an election that the same member won shows by its epoch', () => {
  expect(transitions(ensemble('leader@1'), ensemble('leader@2'))).toHaveLength(1);
});
