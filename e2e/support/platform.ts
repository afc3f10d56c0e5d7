import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const CLI = resolve(process.env.BUILD_DIR ?? 'dist', 'cli.js');

export interface PlatformOptions {
  /** An ensemble to run on. Without it, the platform runs its embedded member. */
  connect?: string;
  /** Kept when the platform stops. By default a temporary one, which is removed. */
  dataDir?: string;
  args?: string[];
  env?: Record<string, string>;
}

export interface Answer {
  status: number;
  headers: Headers;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each test knows what its route answers
  body: any;
}

/** A run of the built `quorate` command, with none of the caller's QUORATE_* variables. */
export class CliProcess {
  readonly child: ChildProcess;
  /** The exit code, or the signal that ended it. */
  readonly exited: Promise<number | string>;
  stdout = '';
  stderr = '';

  constructor(args: string[], env: Record<string, string> = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('QUORATE_'));
    this.child = spawn(process.execPath, [CLI, ...args], { env: { ...Object.fromEntries(inherited), ...env } });
    this.child.stdout!.setEncoding('utf8').on('data', (text) => (this.stdout += text));
    this.child.stderr!.setEncoding('utf8').on('data', (text) => (this.stderr += text));
    this.exited = once(this.child, 'close').then(([code, signal]) => code ?? signal);
  }

  /** Resolves once it has printed that it is ready. */
  ready(): Promise<void> {
    return new Promise((resolve, reject) => {
      this.child.stdout!.on('data', () => this.stdout.includes('\nReady.') && resolve());
      void this.exited.then((code) => reject(new Error(`quorate exited with ${code}: ${this.stderr}`)));
    });
  }

  signal(signal: NodeJS.Signals): Promise<number | string> {
    this.child.kill(signal);
    return this.exited;
  }
}

/** `quorate start`, on ports that the system picks and that a restart keeps. */
export class Platform {
  readonly token = randomBytes(24).toString('hex');
  readonly username = 'admin';
  readonly dataDir: string;
  /** Without a trailing slash. */
  url = '';
  /** The last one that it printed. */
  password = '';
  /** Where ZooKeeper clients connect. */
  connectString = '';
  process!: CliProcess;

  constructor(private readonly options: PlatformOptions) {
    this.dataDir = options.dataDir ?? mkdtempSync(join(tmpdir(), 'quorate-platform-'));
  }

  /** Starts it, or starts it again after {@link kill}. `args` are for this run only. */
  async start(args: string[] = []): Promise<void> {
    const { connect, env } = this.options;
    const portOf = (address: string) => /:(\d+)$/.exec(address)?.[1] ?? '0';
    this.process = new CliProcess(
      [
        ...['start', '--data-dir', this.dataDir, '--http-port', portOf(this.url)],
        ...(connect ? ['--connect', connect] : ['--port', portOf(this.connectString)]),
        ...(this.options.args ?? []),
        ...args,
      ],
      { QUORATE_ADMIN_TOKEN: this.token, ...env },
    );
    await this.process.ready();
    const { stdout } = this.process;
    this.url = /Console +(\S+)/.exec(stdout)![1];
    this.connectString = /Ensemble +(\S+)/.exec(stdout)![1];
    this.password = /Password +(\S+) +\(shown once/.exec(stdout)?.[1] ?? this.password;
  }

  /** Sends the signal, and gives the exit code or the signal that ended it. */
  kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | string> {
    return this.process.signal(signal);
  }

  /** Stops it cleanly, if it runs, and starts it again. */
  async restart(args: string[] = []): Promise<void> {
    await this.kill('SIGTERM');
    await this.start(args);
  }

  /** Ends it for good. */
  async stop(): Promise<void> {
    await this.kill();
    if (!this.options.dataDir) rmSync(this.dataDir, { recursive: true, force: true });
  }

  /** Sends a request below /api/v1, with the admin token unless `init` has headers of its own. */
  async request(path: string, init: RequestInit = {}): Promise<Answer> {
    const response = await fetch(`${this.url}/api/v1${path}`, {
      headers: { authorization: `Bearer ${this.token}`, 'content-type': 'application/json' },
      ...init,
    });
    const text = await response.text();
    return { status: response.status, headers: response.headers, body: text ? JSON.parse(text) : undefined };
  }

  /** The body of a GET that must succeed. */
  async get(path: string): Promise<Answer['body']> {
    const { status, body } = await this.request(path);
    if (status !== 200) throw new Error(`GET ${path} answered ${status}: ${body?.detail}`);
    return body;
  }

  publish(context: string, release: object): Promise<Answer> {
    const path = `/config/${encodeURIComponent(context)}/releases`;
    return this.request(path, { method: 'POST', body: JSON.stringify(release) });
  }
}

export async function startPlatform(options: PlatformOptions = {}): Promise<Platform> {
  const platform = new Platform(options);
  try {
    await platform.start();
  } catch (error) {
    await platform.stop();
    throw error;
  }
  return platform;
}
