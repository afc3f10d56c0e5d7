import { sampleBetween, type Reading } from './sampler';

const member = (id: string, role: 'leader' | 'follower', zxid: number, requests: number, totalMs = 0) => ({
  ...{ id, role, address: null, epoch: Math.floor(zxid / 2 ** 32), zxid: `0x${zxid.toString(16)}` },
  figures: {
    ...{ requests, latency: { samples: requests / 10, totalMs }, leaderUptimeMs: null },
    ...{ sessions: 3, watches: 4, outstanding: 0, znodes: 5 },
  },
});
const reading = (at: number, ...members: Reading['members']): Reading => ({ at, members, notes: [] });
const before = reading(0, member('1', 'leader', 100, 1000, 50), member('2', 'follower', 100, 1000));

it('turns totals into rates, and measures lag against the leader', () => {
  const now = reading(2000, member('1', 'leader', 160, 1400, 70), member('2', 'follower', 153, 1000));
  expect(sampleBetween(before, now)).toMatchObject({
    writesPerSecond: 30,
    members: [
      { requestsPerSecond: 200, latencyMs: 0.5, lag: 0, sessions: 3, watches: 4 },
      { requestsPerSecond: 0, latencyMs: null, lag: 7 },
    ],
  });
});

it('leaves a gap where a member has restarted or the epoch has changed', () => {
  const now = reading(2000, member('1', 'follower', 160, 10), member('2', 'leader', 2 ** 32, 1200));
  expect(sampleBetween(before, now)).toMatchObject({
    writesPerSecond: null,
    members: [{ requestsPerSecond: null, latencyMs: null, lag: null }, { requestsPerSecond: 100 }],
  });
});
