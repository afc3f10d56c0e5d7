import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import type { Child } from '../../support/processes';
import type { Bench, Unit } from '../harness/bench';
import { median } from '../harness/timing';

const MAX_GROWTH_PERCENT = 10;

export interface Gauge {
  name: string;
  unit: Unit;
  read(): number | Promise<number>;
  /** The figure that stands for a stretch of samples. By default their median, which ignores a collector's rhythm. */
  summarize?(samples: number[]): number;
  /** Why it is meant to grow. */
  growsBecause?: string;
}

export function processGauges(name: string, { pid }: Child): Gauge[] {
  const residentMb = (): number => Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`])) / 1024;
  return [
    { name: `${name}: resident memory`, unit: 'MB', read: residentMb },
    { name: `${name}: files and sockets`, unit: 'handles', read: () => readdirSync(`/proc/${pid}/fd`).length },
  ];
}

/** A directory fills until a snapshot lets it be purged, so its peak is what must level off. */
export function diskGauge(name: string, path: string): Gauge {
  const read = (): number => parseInt(execFileSync('du', ['-sk', path], { encoding: 'utf8' })) / 1024;
  return { name, unit: 'MB', read, summarize: (samples) => Math.max(...samples) };
}

/** The first third of the run is for caches and heaps to fill. A gauge is level if the last is like the second. */
export function reportGrowth(bench: Bench, gauge: Gauge, samples: number[]): void {
  const { name, unit, summarize = median, growsBecause } = gauge;
  const thirds = [0, 1, 2].map((at) =>
    summarize(samples.slice((at * samples.length) / 3, ((at + 1) * samples.length) / 3)),
  );
  bench.section(name);
  ['First', 'Middle', 'Last'].forEach((which, at) => bench.record(`${which} third`, thirds[at], unit));
  const isJudged = !growsBecause && !bench.options.quick;
  const growth = (thirds[2] / thirds[1] - 1) * 100;
  bench.record('Growth from the middle third to the last', growth, '%', isJudged ? MAX_GROWTH_PERCENT : undefined);
  if (growsBecause) bench.note(growsBecause);
}
