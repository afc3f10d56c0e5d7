import type { Cluster } from '../cluster/cluster';
import type { Dice } from '../world/dice';
import type { Process } from '../world/process';
import { RequestMaker } from './requests';

export interface WorkloadSettings {
  readonly sessionTimeoutMs: number;
  /** The mean time between one client's bursts. */
  readonly thinkMs: number;
  readonly maxBurst: number;
  readonly maxValueBytes: number;
}

/** A client on a machine of its own, which sends bursts of requests without waiting for their answers. */
export abstract class Worker {
  readonly process: Process;
  /** How many of its requests a server has answered. */
  answers = 0;
  protected readonly dice: Dice;
  protected readonly requests: RequestMaker;
  protected stopped = false;

  constructor(
    protected readonly cluster: Cluster,
    protected readonly settings: WorkloadSettings,
  ) {
    this.process = cluster.addClientProcess();
    this.dice = cluster.world.dice.fork();
    this.requests = new RequestMaker(this.dice, this.process.name, settings.maxValueBytes);
    this.think();
  }

  /** Sends a burst now, so that a fault finds writes in flight. */
  prod(): void {
    this.process.deliver(() => {
      if (!this.stopped) this.burst(Math.floor(this.dice.scale(1, this.settings.maxBurst + 1)));
    });
  }

  stop(): void {
    this.stopped = true;
  }

  /** Stops, and closes its session. */
  abstract finish(): Promise<void>;

  protected abstract burst(size: number): void;

  private think(): void {
    this.process.after(this.dice.between(0, 2 * this.settings.thinkMs), () => {
      this.prod();
      if (!this.stopped) this.think();
    });
  }
}
