import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, totalmem } from 'node:os';
import { join } from 'node:path';

export interface BenchOptions {
  quick?: boolean;
  out: string;
  seconds: number;
  minutes: number;
  nativeClient: string;
}

/** A rate is better when higher, and everything else when lower. */
export type Unit = '/s' | 'ms' | 'MB' | 'bytes' | 'reads' | 'handles' | 'znodes' | '%';

interface Row {
  section: string;
  name: string;
  unit: Unit;
  value: number;
  /** The same figure for what Quorate is compared with. */
  peer?: number;
  /** How many times better than the peer. */
  ratio?: number;
  /** The least ratio if there is a peer, and else the highest value. */
  target?: number;
  met?: boolean;
}

const NAME_WIDTH = 66;
const COLUMN_WIDTH = 15;

const figure = (value: number): string =>
  value.toLocaleString('en-US', value >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 });

function printLine(name: string, cells: string[]): void {
  console.log((name.padEnd(NAME_WIDTH) + cells.map((cell) => cell.padStart(COLUMN_WIDTH)).join('')).trimEnd());
}

/** One part's settings and results. Each row is printed and saved as it comes, so a failure loses none. */
export class Bench {
  private readonly rows: Row[] = [];
  private readonly notes: string[] = [];
  private readonly startedAt = new Date();
  private title = '';

  constructor(
    private readonly part: string,
    readonly options: BenchOptions,
  ) {}

  size<T>(full: T, quick: T): T {
    return this.options.quick ? quick : full;
  }

  section(title: string, peerName?: string): void {
    this.title = title;
    console.log();
    printLine(title, peerName ? ['Quorate', peerName, 'better by', 'target'] : ['Quorate', 'target']);
  }

  progress(text: string): void {
    console.log(`  … ${text}`);
  }

  /** Something that a reader of the results must know, such as what was left out. */
  note(text: string): void {
    this.notes.push(text);
    console.log(`  Note: ${text}`);
  }

  record(name: string, value: number, unit: Unit, atMost?: number): void {
    const met = atMost === undefined ? undefined : value <= atMost;
    this.add({ name, unit, value, target: atMost, met }, atMost === undefined ? [] : [`≤ ${figure(atMost)} ${unit}`]);
  }

  /** Gives the ratio, unless the peer was left out. */
  compare(name: string, [value, peer]: number[], unit: Unit, atLeastTimes?: number): number | undefined {
    if (peer === undefined) return void this.record(name, value, unit);
    const ratio = unit === '/s' ? value / peer : peer / value;
    const met = atLeastTimes === undefined ? undefined : ratio >= atLeastTimes;
    const cells = [`${figure(peer)} ${unit}`, `${figure(ratio)}×`, atLeastTimes ? `${atLeastTimes}×` : ''];
    this.add({ name, unit, value, peer, ratio, target: atLeastTimes, met }, cells);
    return ratio;
  }

  save(name: string, content: unknown): string {
    const path = join(this.options.out, `${name}.json`);
    mkdirSync(this.options.out, { recursive: true });
    writeFileSync(path, `${JSON.stringify(content, null, 2)}\n`);
    return path;
  }

  finish(): void {
    const judged = this.rows.filter(({ met }) => met !== undefined);
    const tally =
      judged.length > 0 ? `${judged.filter(({ met }) => met).length} of ${judged.length} targets met. ` : '';
    console.log(`\n${tally}Saved in ${this.saveResults(true)}`);
  }

  private add(row: Omit<Row, 'section'>, cells: string[]): void {
    if (!Number.isFinite(row.value)) throw new Error(`Nothing was measured for "${row.name}"`);
    this.rows.push({ section: this.title, ...row });
    const verdict = row.met === undefined ? [] : [row.met ? 'met' : 'MISSED'];
    printLine(`  ${row.name}`, [`${figure(row.value)} ${row.unit}`, ...cells, ...verdict]);
    this.saveResults(false);
  }

  private saveResults(complete: boolean): string {
    const { part, startedAt, options, notes, rows } = this;
    const machine = { cpu: cpus()[0]?.model, cores: availableParallelism(), memoryBytes: totalmem() };
    return this.save(part, { part, complete, startedAt, node: process.version, machine, options, notes, rows });
  }
}
