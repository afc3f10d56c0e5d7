import type { Clock, Host, Timer } from '@quorate/host';
import type { Dice } from './dice';
import { FakeDisk } from './fake-disk';
import { FakeNetwork } from './fake-network';
import type { Machine } from './machine';
import type { Scheduler } from './scheduler';
import type { World } from './world';

const WALL_CLOCK_START_MS = Date.UTC(2030, 0, 1);

/** One run of a program on a machine. Once it has ended, it hears nothing and nothing that it does has any effect. */
export class Process implements Clock {
  alive = true;
  everPaused = false;
  readonly name: string;
  readonly world: World;
  readonly scheduler: Scheduler;
  readonly dice: Dice;
  readonly network: FakeNetwork;
  readonly host: Host;
  private readonly clockStartMs: number;
  private resumedAtMs = -Infinity;
  /** While paused, what the process has yet to hear. */
  private backlog: { callback: () => void; isTimer: boolean }[] | null = null;

  constructor(readonly machine: Machine) {
    this.name = machine.name;
    this.world = machine.world;
    this.scheduler = this.world.scheduler;
    this.dice = this.world.dice.fork();
    this.clockStartMs = this.dice.between(30, 300) - this.scheduler.nowMs * machine.clockRate;
    this.network = new FakeNetwork(this);
    this.host = { clock: this, random: this.dice.fork(), network: this.network, disk: new FakeDisk(this) };
  }

  get paused(): boolean {
    return this.backlog !== null;
  }

  /** False while it cannot run, and in the instant in which it wakes and works off its backlog. */
  get canHear(): boolean {
    return this.alive && !this.paused && this.scheduler.nowMs > this.resumedAtMs;
  }

  monotonicMs(): number {
    return this.clockStartMs + this.scheduler.nowMs * this.machine.clockRate;
  }

  wallMs(): number {
    return Math.floor(WALL_CLOCK_START_MS + this.machine.wallOffsetMs + this.scheduler.nowMs);
  }

  after(delayMs: number, callback: () => void): Timer {
    let cancelled = false;
    const fire = (): void => void (cancelled || callback());
    // As in Node, a timer takes at least a millisecond, and is seldom punctual.
    const trueDelayMs = Math.max(1, delayMs) / this.machine.clockRate + this.dice.fraction() / 2;
    const appointment = this.scheduler.after(trueDelayMs, () => this.deliver(fire, true));
    return {
      cancel() {
        cancelled = true;
        appointment.cancel();
      },
    };
  }

  endOfTurn(callback: () => void): void {
    this.scheduler.after(this.machine.turnMs, () => this.deliver(callback));
  }

  /** Every call into the program goes through here. */
  deliver(callback: () => void, isTimer = false): void {
    if (!this.alive) return;
    if (this.backlog === null) callback();
    else this.backlog.push({ callback, isTimer });
  }

  pause(): void {
    this.everPaused = true;
    this.backlog ??= [];
  }

  /** A program that wakes may meet its overdue timers before its waiting input, or after it. */
  resume(): void {
    const timersLast = this.dice.pick([-1, 0, 1]);
    const backlog = (this.backlog ?? []).sort((a, b) => timersLast * (Number(a.isTimer) - Number(b.isTimer)));
    this.backlog = null;
    this.resumedAtMs = this.scheduler.nowMs;
    for (const { callback, isTimer } of backlog) this.scheduler.after(0, () => this.deliver(callback, isTimer));
  }

  /** Unless the whole machine has died, its system tells the peers. */
  end(tellPeers: boolean): void {
    if (!this.alive) return;
    this.alive = false;
    this.backlog = null;
    this.machine.volume.locks.clear();
    this.network.closeAll(tellPeers);
  }
}
