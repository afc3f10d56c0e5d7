import { type ChildProcess, spawn } from 'node:child_process';
import { constants } from 'node:os';
import { note } from '../outcome';
import { RunExitCode } from './run-exit-code';

const HAS_GROUPS = process.platform !== 'win32';
/** Programs give these meanings of their own, such as a reload, and tell their workers themselves. */
const PASSED_AT_ONCE = ['SIGHUP', 'SIGUSR1', 'SIGUSR2', 'SIGWINCH'] as const;

/**
 * A program in a process group of its own. A terminal sends Ctrl-C to a whole group, and this one must not get it
 * before it has been deregistered.
 */
export class Program {
  /** Resolves with the exit code that a shell would give. */
  readonly exited: Promise<number>;
  private readonly child: ChildProcess;

  constructor(name: string, args: readonly string[]) {
    for (const signal of PASSED_AT_ONCE) process.on(signal, () => this.child.kill(signal));
    const child = (this.child = spawn(name, args, { stdio: 'inherit', detached: HAS_GROUPS }));
    this.exited = new Promise((resolve) => {
      child.on('exit', (code, signal) => resolve(code ?? RunExitCode.Signalled + constants.signals[signal!]));
      child.on('error', ({ code }: NodeJS.ErrnoException) => {
        if (this.hasStarted) return note(`${name} cannot be sent a signal (${code}).`);
        note(code === 'ENOENT' ? `The program ${name} was not found.` : `${name} cannot be run (${code}).`);
        resolve(code === 'ENOENT' ? RunExitCode.NotFound : RunExitCode.NotRunnable);
      });
    });
    if (HAS_GROUPS && this.hasStarted) this.shareFate();
  }

  get hasStarted(): boolean {
    return this.child.pid !== undefined;
  }

  /** To its children too, since a shell script would not pass the signal on. */
  signalGroup(signal: NodeJS.Signals): void {
    const { pid, exitCode, signalCode } = this.child;
    if (pid === undefined || exitCode !== null || signalCode !== null) return;
    try {
      process.kill(HAS_GROUPS ? -pid : pid, signal);
    } catch (error) {
      this.child.emit('error', error);
    }
  }

  /** Makes up for what the program would get in this process's group: Ctrl-Z, and SIGKILL, which none can catch. */
  private shareFate(): void {
    process.on('SIGCONT', () => this.signalGroup('SIGCONT'));
    process.on('SIGTSTP', () => {
      this.signalGroup('SIGSTOP');
      process.kill(process.pid, 'SIGSTOP');
    });
    // The guard's input ends without a line only if this process dies before the program.
    const script = 'read line || kill -s KILL -- "-$0"';
    const guard = spawn('/bin/sh', ['-c', script, `${this.child.pid}`], {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    // An image without a shell runs this as process 1, whose end is the end of every other.
    for (const emitter of [guard, guard.stdin]) emitter.on('error', () => undefined);
    void this.exited.then(() => guard.stdin.end('\n'));
  }
}
