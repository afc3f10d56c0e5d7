import { Process } from './process';
import { Volume } from './volume';
import type { World } from './world';

/** A computer that runs one process at a time. */
export class Machine {
  readonly volume = new Volume();
  process: Process | null = null;
  /** Without power it does not even refuse a connection. */
  powered = true;
  /** Whether its name resolves. */
  named = true;
  /** How fast its monotonic clock runs. Set it before starting a process. */
  clockRate = 1;
  wallOffsetMs = 0;
  /** How long a turn of the event loop gathers input. */
  turnMs = 0.02;
  /** Ports are never used twice, so an address names one connection for a whole simulation. */
  nextPort = 10_000;

  constructor(
    readonly world: World,
    readonly name: string,
    public address: string,
  ) {}

  start(): Process {
    this.kill();
    this.powered = true;
    this.process = new Process(this);
    this.world.wakeLinks();
    return this.process;
  }

  /** As by kill -9: what the process wrote stays in the system's cache, synced or not. */
  kill(): void {
    this.process?.end(true);
    this.process = null;
  }

  cutPower(): void {
    this.process?.end(false);
    this.process = null;
    this.powered = false;
    const { dropped, torn, names } = this.volume.losePower(this.world.dice);
    this.world.count('unsynced write dropped', dropped);
    this.world.count('unsynced write torn', torn);
    this.world.count('unsynced name dropped', names);
  }
}
