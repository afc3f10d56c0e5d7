import { type ChildProcess, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

export interface ProcessOptions {
  /** Added to this process's environment. */
  env?: Record<string, string | undefined>;
  cwd?: string;
  /** All of its standard input. Without it, the input stays open for {@link Child.write}. */
  input?: string;
}

export interface Exit {
  code: number | null;
  signal: NodeJS.Signals | null;
  stdout: string;
  stderr: string;
}

export class Child {
  stdout = '';
  stderr = '';
  readonly exited: Promise<Exit>;
  private readonly process: ChildProcess;
  private readonly progress = new EventEmitter();
  private ended = false;

  constructor(
    private readonly command: string,
    args: string[],
    { env, cwd, input }: ProcessOptions = {},
  ) {
    this.process = spawn(command, args, { cwd, env: { ...process.env, ...env } });
    for (const stream of ['stdout', 'stderr'] as const) {
      this.process[stream]?.setEncoding('utf8').on('data', (text: string) => {
        this[stream] += text;
        this.progress.emit('progress');
      });
    }
    this.process.on('error', (error) => (this.stderr += error.message));
    // A child may exit without reading its input.
    this.process.stdin?.on('error', () => undefined);
    if (input !== undefined) this.process.stdin?.end(input);
    this.exited = new Promise((resolve) =>
      this.process.on('close', (code, signal) => {
        this.ended = true;
        this.progress.emit('progress');
        resolve({ code, signal, stdout: this.stdout, stderr: this.stderr });
      }),
    );
  }

  get pid(): number | undefined {
    return this.process.pid;
  }

  get running(): boolean {
    return !this.ended;
  }

  get output(): string {
    return this.stdout + this.stderr;
  }

  write(text: string): void {
    this.process.stdin?.write(text);
  }

  /** Fails, with all that it printed, if it exits or time runs out first. */
  async waitForOutput(pattern: RegExp, timeoutMs = 60_000): Promise<RegExpExecArray> {
    const signal = AbortSignal.timeout(timeoutMs);
    for (;;) {
      const match = pattern.exec(this.output);
      if (match !== null) return match;
      if (this.ended || signal.aborted) throw new Error(`${this.command} did not print ${pattern}:\n${this.output}`);
      await once(this.progress, 'progress', { signal }).catch(() => undefined);
    }
  }

  signal(signal: NodeJS.Signals): void {
    this.process.kill(signal);
  }

  /** Sends the signal, also to a frozen process, and waits for the exit. */
  stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<Exit> {
    this.signal(signal);
    this.signal('SIGCONT');
    return this.exited;
  }

  kill(): Promise<Exit> {
    return this.stop('SIGKILL');
  }
}

export function startProcess(command: string, args: string[], options?: ProcessOptions): Child {
  return new Child(command, args, options);
}

export function startNode(args: string[], options?: ProcessOptions): Child {
  return new Child(process.execPath, args, options);
}

/** Runs a program to its end. A failure is in the result, not thrown. */
export function run(command: string, args: string[], options?: ProcessOptions): Promise<Exit> {
  return new Child(command, args, { input: '', ...options }).exited;
}
