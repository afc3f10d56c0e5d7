import type { Outcome } from '../simulation';
import type { Tally } from '../world/world';

const MS_PER_HOUR = 3_600_000;

function addTo(total: Tally, tally: Tally): void {
  for (const [name, count] of Object.entries(tally)) total[name] = (total[name] ?? 0) + count;
}

function table(title: string, tally: Tally): string[] {
  const rows = Object.entries(tally).sort(([a], [b]) => a.localeCompare(b));
  return ['', title, ...rows.map(([name, count]) => `${count.toLocaleString('en').padStart(12)}  ${name}`)];
}

export function describeFailure(seed: number, failure: string): string {
  return `Seed ${seed} failed. ${failure}\n  Replay it: npm run simulate -- --seed ${seed} --trace`;
}

/** The sum of many runs. */
export class Report {
  runs = 0;
  failures = 0;
  readonly faults: Tally = {};
  readonly reached: Tally = {};
  private simulatedMs = 0;

  add(outcome: Outcome): void {
    this.runs++;
    if (outcome.failure !== null) this.failures++;
    this.simulatedMs += outcome.simulatedMs;
    addTo(this.faults, outcome.faults);
    addTo(this.reached, outcome.reached);
  }

  progress(total: number, elapsedMs: number): string {
    const hours = (this.simulatedMs / MS_PER_HOUR).toFixed(2);
    const seconds = Math.round(elapsedMs / 1000);
    return `${this.runs} of ${total} seeds, ${this.failures} failed, ${hours} simulated hours, in ${seconds} s`;
  }

  tables(): string {
    return [...table('Faults', this.faults), ...table('Reached', this.reached), ''].join('\n');
  }
}
