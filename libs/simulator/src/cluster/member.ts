import { type QuorumServer, type ServerOptions, type ServerStatus, startServer } from '@quorate/quorum-server';
import type { Ledger } from '../checks/ledger';
import { Violation } from '../checks/violation';
import { hex } from '../wire/messages';
import type { Machine } from '../world/machine';
import type { Process } from '../world/process';

export const DATA_DIR = '/data';
export const CLIENT_PORT = 2181;
const RESTART_DELAY_MS = 300;
const SERVES = /^(Leading|Following the member \d+) in epoch/;
const COMPLAINS_OF_DAMAGE = /damaged|is missing|has lost all|state differs/;

/** A machine that runs the production server, under a supervisor that restarts it when it stops with an error. */
export class Member {
  /** Null until it has started, and once it has ended. */
  server: QuorumServer | null = null;
  readonly logLines: string[] = [];
  /** Why it has stopped itself or refused to start, each time. */
  readonly exits: Error[] = [];
  /** The exits that an injected fault explains. Any other fails the run. */
  excusedExits = /ENOSPC|EIO|full disk/;
  supervised = true;
  /** Whether it has ever served in an ensemble. Before that it may apply entries that its disk does not have yet. */
  hasJoined = false;
  /** Whether a fault has ever taken synced data from it. */
  damaged = false;
  /** Set by a script that has altered its tree. The ledger ignores its digest until it has installed a snapshot. */
  diverged = false;
  /** Hears of each entry that this member applies, before any client can. */
  onApplied: ((zxid: number) => void) | null = null;

  constructor(
    readonly id: number,
    readonly machine: Machine,
    public options: Partial<ServerOptions>,
    private readonly ledger: Ledger,
  ) {}

  get name(): string {
    return this.machine.name;
  }

  get running(): boolean {
    return this.machine.process !== null;
  }

  get status(): ServerStatus | undefined {
    return this.running ? this.server?.status() : undefined;
  }

  get role(): ServerStatus['role'] | undefined {
    return this.status?.role;
  }

  /** Does nothing if it is running. */
  start(): void {
    if (this.running) return;
    const process = this.machine.start();
    this.server = null;
    this.trace('starts');
    const onExit = (error: Error): void => this.exit(process, error);
    startServer(this.optionsFor(process), process.host).then((server) => {
      if (process.alive) this.server = server;
      void server.failed.then(onExit);
    }, onExit);
  }

  kill(): void {
    this.trace('is killed');
    this.machine.kill();
  }

  cutPower(): void {
    this.trace('loses power');
    this.machine.cutPower();
  }

  /** As by SIGTERM. Never settles if something else ends the process first. */
  async stop(): Promise<void> {
    const { process } = this.machine;
    const { server } = this;
    this.trace('is told to stop');
    if (process !== null && server !== null) await new Promise((done) => process.deliver(() => done(server.stop())));
    if (this.machine.process === process) this.machine.kill();
  }

  private optionsFor(process: Process): ServerOptions {
    const { scheduler } = process;
    const reader = this.ledger.reader(this.name);
    return {
      dataDir: DATA_DIR,
      clientPort: CLIENT_PORT,
      clientPortAddress: '',
      myId: this.id,
      ...this.options,
      log: (level, message) => {
        if (!process.alive) return;
        this.logLines.push(message);
        this.trace(`${level}: ${message}`);
        this.hasJoined ||= SERVES.test(message);
        // Repair would hide the bug that made it necessary.
        if (COMPLAINS_OF_DAMAGE.test(message) && !this.damaged && !this.diverged) {
          scheduler.abort(
            new Violation('members keep running', `${this.name}, which no fault damaged, says: ${message}`),
          );
        }
        if (!message.startsWith('Installed a snapshot')) return;
        this.diverged = false;
        reader.jumped();
      },
      onApplied: (zxid, digest, transaction) => {
        if (!process.alive) return;
        process.world.trace?.(this.name, `applies ${hex(zxid)}`);
        try {
          reader.applied(zxid, this.diverged ? null : digest, transaction, scheduler.nowMs);
          this.onApplied?.(zxid);
        } catch (error) {
          scheduler.abort(error);
        }
      },
    };
  }

  private exit(process: Process, error: Error): void {
    if (!process.alive) return;
    this.exits.push(error);
    this.trace(`exits: ${error.message}`);
    this.machine.kill();
    if (!this.excusedExits.test(error.message)) {
      process.scheduler.abort(new Violation('members keep running', `${this.name} stopped with ${error.stack}`));
    }
    process.scheduler.after(RESTART_DELAY_MS, () => this.supervised && this.machine.powered && this.start());
  }

  private trace(message: string): void {
    this.machine.world.trace?.(this.name, message);
  }
}
