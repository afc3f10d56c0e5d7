import { Dice } from './dice';
import type { FakeSocket } from './fake-socket';
import { Link } from './link';
import { Machine } from './machine';
import { Scheduler } from './scheduler';

export interface NetworkSettings {
  latencyMs: number;
  /** The chance that a read ends at an arbitrary byte. */
  fragmentation: number;
  /** How many bytes of a stream the system takes before the reader has read any. */
  windowBytes: number;
  /** The longest wait for a retransmission once a way is clear again. */
  retransmitMs: number;
}

/** Counts by name. */
export type Tally = Record<string, number>;

/** Machines, the network between them, and time. All of it follows from the seed. */
export class World {
  readonly scheduler = new Scheduler();
  readonly dice: Dice;
  readonly machines: Machine[] = [];
  readonly sockets = new Set<FakeSocket>();
  readonly network: NetworkSettings = { latencyMs: 0.3, fragmentation: 0, windowBytes: 256 << 10, retransmitMs: 20 };
  readonly faults: Tally = {};
  /** Null unless tracing, so that `trace?.()` does not even build its message. */
  readonly trace: ((source: string, message: string) => void) | null;
  private readonly links = new Map<string, Link>();
  private addressCount = 0;

  constructor(seed: number, print?: (line: string) => void) {
    this.dice = new Dice(seed);
    this.trace = print
      ? (source, message) => print(`${this.scheduler.nowMs.toFixed(3).padStart(11)} ${source.padEnd(9)} ${message}`)
      : null;
  }

  addMachine(name: string): Machine {
    const machine = new Machine(this, name, this.newAddress());
    this.machines.push(machine);
    return machine;
  }

  newAddress(): string {
    const count = ++this.addressCount;
    return `10.0.${count >> 8}.${count & 0xff}`;
  }

  /** The machine that `from` reaches by this name or address. */
  resolve(from: Machine, host: string): Machine | undefined {
    if (['0.0.0.0', '127.0.0.1', 'localhost'].includes(host)) return from;
    return this.machines.find((machine) => machine.address === host || (machine.named && machine.name === host));
  }

  link(from: Machine, to: Machine): Link {
    const key = `${from.name}>${to.name}`;
    if (!this.links.has(key)) this.links.set(key, new Link());
    return this.links.get(key)!;
  }

  /** Stops all traffic from some machines to others, and returns the cure. */
  block(senders: readonly Machine[], receivers: readonly Machine[]): () => void {
    const links = senders.flatMap((from) => receivers.filter((to) => to !== from).map((to) => this.link(from, to)));
    for (const link of links) link.blocks++;
    return () => {
      for (const link of links.splice(0)) link.blocks--;
      this.wakeLinks();
    };
  }

  /** Stops the traffic between two groups in both directions, and returns the cure. */
  partition(some: readonly Machine[], others: readonly Machine[]): () => void {
    const cures = [this.block(some, others), this.block(others, some)];
    return () => cures.forEach((cure) => cure());
  }

  wakeLinks(): void {
    for (const link of this.links.values()) {
      if (link.blocks > 0) continue;
      for (const retry of link.waiting.splice(0)) {
        this.scheduler.after(this.dice.fraction() * this.network.retransmitMs, retry);
      }
    }
  }

  count(fault: string, times = 1): void {
    if (times > 0) this.faults[fault] = (this.faults[fault] ?? 0) + times;
  }
}
