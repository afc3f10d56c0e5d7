export const range = (length: number): number[] => Array.from({ length }, (_, index) => index);

export const counted = (count: number): string => count.toLocaleString('en-US');

/** The nearest-rank percentile, for a `share` from 0 to 1. */
export function percentile(values: number[], share: number): number {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(values.length * share) - 1)];
}

export const median = (values: number[]): number => percentile(values, 0.5);

export async function elapsedMs(action: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The results of some rounds, one after the other. */
export async function repeat<T>(rounds: number, round: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (const index of range(rounds)) results.push(await round(index));
  return results;
}

export function timesOf(rounds: number, action: (index: number) => Promise<unknown>): Promise<number[]> {
  return repeat(rounds, (index) => elapsedMs(() => action(index)));
}

type Measure = (round: number) => Promise<number>;

/** Each contender's median. They take turns, so that a busy moment hits all alike, and their first round warms up. */
export async function takeTurns(rounds: number, contenders: Measure[]): Promise<number[]> {
  const figures = await repeat(rounds + 1, (round) => repeat(contenders.length, (at) => contenders[at](round)));
  return contenders.map((_, at) => median(figures.slice(1).map((round) => round[at])));
}

/** The median of some rounds, after one to warm up. */
export async function medianOf(rounds: number, measure: Measure): Promise<number> {
  return (await takeTurns(rounds, [measure]))[0];
}
