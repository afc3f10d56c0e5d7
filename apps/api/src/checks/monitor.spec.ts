import { CheckSettings } from '@quorate/contract';
import type { FailedCheck } from '@quorate/sdk';
import { Monitor } from './monitor';

const check = CheckSettings.parse({ kind: 'tcp', intervalMs: 1000, failuresToUnhealthy: 3, passesToHealthy: 2 });
const target = { address: 'orders.test', port: 80, secure: false };
const RESULTS = { '+': null, '-': 'it is down', '?': undefined };

/** The verdict after each of these results, from a mock prober. */
async function verdictsAfter(results: string, earlier?: FailedCheck): Promise<string> {
  const probe = jest.fn();
  const monitor = new Monitor({ probe }, check, target, earlier, () => undefined);
  let verdicts = '';
  for (const result of results) {
    probe.mockResolvedValueOnce(RESULTS[result as keyof typeof RESULTS]);
    await jest.advanceTimersToNextTimerAsync();
    verdicts += monitor.failure ? '-' : '+';
  }
  monitor.stop();
  expect(jest.getTimerCount()).toBe(0);
  return verdicts;
}

beforeAll(() => jest.useFakeTimers());
afterAll(() => jest.useRealTimers());

it.each([
  ['---++', '++--+'],
  ['--+--+--+', '+++++++++'],
  ['---+-+-++', '++------+'],
  ['-???--', '+++++-'],
])('turns the results %s into the verdicts %s', async (results, verdicts) => {
  expect(await verdictsAfter(results)).toBe(verdicts);
});

it('goes on from an earlier failure, unless the instance has moved', async () => {
  const earlier = { ...target, reason: 'it was down', at: 1 };
  expect(await verdictsAfter('++', earlier)).toBe('-+');
  expect(await verdictsAfter('-', { ...earlier, port: 81 })).toBe('+');
});
