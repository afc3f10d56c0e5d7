import { describeFailure, Report } from './cli/report';
import { FAULTS } from './faults/nemesis';
import { simulate } from './simulation';

const QUICK_SEEDS = 150;

it(`keeps every guarantee on the first ${QUICK_SEEDS} seeds, which reach every fault and rare path`, async () => {
  const report = new Report();
  for (let seed = 1; seed <= QUICK_SEEDS; seed++) {
    const outcome = await simulate(seed);
    if (outcome.failure !== null) throw new Error(describeFailure(seed, outcome.failure));
    report.add(outcome);
  }
  expect(Object.keys(report.faults)).toEqual(expect.arrayContaining(FAULTS.map(({ name }) => name)));
  expect(Object.entries(report.reached).filter(([, count]) => count === 0)).toEqual([]);
  expect(Object.keys(report.reached)).toEqual(
    expect.arrayContaining(['runs with 1 voter', 'runs with 3 voters', 'runs with 5 voters']),
  );
});

it('replays a seed exactly, traced or not, whatever ran before it', async () => {
  const traced = async (seed) => {
    const lines = [];
    return { outcome: await simulate(seed, (line) => lines.push(line)), lines };
  };
  const first = await traced(7);
  const other = await traced(8);
  expect(first.lines.length).toBeGreaterThan(500);
  expect(other.outcome.fingerprint).not.toBe(first.outcome.fingerprint);
  expect(await traced(7)).toEqual(first);
  expect(await simulate(7)).toEqual(first.outcome);
});
