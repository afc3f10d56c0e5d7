import { randomBytes } from 'node:crypto';
import { get, type IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { type Client, connect } from '@quorate/client';
import type { Grant, LiveEvent } from '@quorate/contract';
import { PlatformKey } from '../../apps/api/src/platform/platform-key';
import { built, type TempDir, tempDir } from './files';
import { type Child, startNode } from './processes';
import { waitUntil } from './wait';

export interface PlatformOptions {
  /** An ensemble to run on. Without it, the platform runs its embedded member. */
  connect?: string;
  /** Kept when the platform stops. By default a temporary one, which is removed. */
  dataDir?: string;
  args?: string[];
  env?: Record<string, string>;
}

export type PartialGrant = Pick<Grant, 'role'> & Partial<Grant>;

export interface Answer {
  status: number;
  headers: Headers;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- each test knows what its route answers
  body: any;
}

/** Runs the built `quorate` command, with none of the caller's QUORATE_* variables. */
export function startQuorate(args: string[], env: Record<string, string> = {}, cwd?: string): Child {
  const inherited = Object.keys(process.env).filter((name) => name.startsWith('QUORATE_'));
  const unset = Object.fromEntries(inherited.map((name) => [name, undefined]));
  return startNode([built('cli.js'), ...args], { env: { ...unset, ...env }, cwd });
}

/** `quorate start`, on ports that the system picks and that a restart keeps. */
export class Platform {
  /** Gives each new platform of this test file its database. By default, that is SQLite. */
  static newDatabase: (() => string) | undefined;
  readonly token = randomBytes(24).toString('hex');
  readonly username = 'admin';
  readonly dataDir: string;
  /** Without a trailing slash. */
  url = '';
  /** The last one that it printed. */
  password = '';
  /** Where ZooKeeper clients connect. */
  connectString = '';
  process!: Child;
  readonly database = Platform.newDatabase?.();
  private readonly temporary: TempDir | undefined;

  constructor(private readonly options: PlatformOptions) {
    this.dataDir = options.dataDir ?? (this.temporary = tempDir('platform')).path;
  }

  /** Starts it, or starts it again after {@link kill}. `args` are for this run only. */
  async start(args: string[] = []): Promise<void> {
    const { connect, env } = this.options;
    const portOf = (address: string) => /:(\d+)$/.exec(address)?.[1] ?? '0';
    this.process = startQuorate(
      [
        ...['start', '--data-dir', this.dataDir, '--http-port', portOf(this.url)],
        ...(connect ? ['--connect', connect] : ['--port', portOf(this.connectString)]),
        ...(this.database ? ['--database', this.database] : []),
        ...(this.options.args ?? []),
        ...args,
      ],
      { QUORATE_ADMIN_TOKEN: this.token, ...env },
    );
    await this.process.waitForOutput(/^Ready\.$/m);
    const { stdout } = this.process;
    this.url = /Console +(\S+)/.exec(stdout)![1];
    this.connectString = /Ensemble +(\S+)/.exec(stdout)![1];
    this.password = /Password +(\S+) +\(shown once/.exec(stdout)?.[1] ?? this.password;
  }

  /** Sends the signal, and gives the exit code or the signal that ended it. */
  async kill(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | string | null> {
    const exit = await this.process.stop(signal);
    return exit.code ?? exit.signal;
  }

  /** Stops it cleanly, if it runs, and starts it again. */
  async restart(args: string[] = []): Promise<void> {
    await this.kill('SIGTERM');
    await this.start(args);
  }

  /** Ends it for good. */
  async stop(): Promise<void> {
    await this.process?.kill();
    this.temporary?.remove();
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

  send(method: string, path: string, body?: object): Promise<Answer> {
    return this.request(path, { method, body: body && JSON.stringify(body) });
  }

  /** The body of a change that must succeed. */
  async change(method: string, path: string, body?: object): Promise<Answer['body']> {
    const answer = await this.send(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path} answered ${answer.status}: ${answer.body?.detail}`);
    return answer.body;
  }

  /** Waits until the body of a GET matches. */
  async shows(path: string, expected: object): Promise<void> {
    await waitUntil(`GET ${path} matches`, async () => {
      expect(await this.get(path)).toMatchObject(expected);
      return true;
    });
  }

  publish(context: string, release: object): Promise<Answer> {
    const path = `/config/${encodeURIComponent(context)}/releases`;
    return this.request(path, { method: 'POST', body: JSON.stringify(release) });
  }

  /** Logs in, by default as the admin, and gives the headers that carry the login. */
  async logIn(username: string = this.username, password = this.password): Promise<Record<string, string>> {
    const body = JSON.stringify({ username, password });
    const answer = await this.request('/auth/login', { method: 'POST', body });
    if (answer.status !== 200) throw new Error(`The login answered ${answer.status}: ${answer.body.detail}`);
    return { cookie: answer.headers.getSetCookie()[0].split(';')[0] };
  }

  /** Creates a user who can log in with the password that this gives. */
  async addUser(username: string, grants: PartialGrant[]): Promise<{ username: string; password: string }> {
    const user = { username, password: randomBytes(12).toString('hex') };
    await this.change('POST', '/users', { ...user, grants });
    return user;
  }

  /** Creates a user without a password, which is quicker, and gives the means to call as that user with a token. */
  async addCaller(username: string, grants: PartialGrant[]) {
    await this.change('POST', '/users', { username, grants });
    const { secret } = await this.change('POST', '/tokens', { name: 'test', owner: username });
    return { token: secret as string, ...this.as({ authorization: `Bearer ${secret}` }) };
  }

  /** Calls with these headers in place of the admin token. */
  as(headers: Record<string, string>) {
    const send = (method: string, path: string, body?: object): Promise<Answer> =>
      this.request(path, {
        method,
        body: body && JSON.stringify(body),
        headers: { ...headers, 'content-type': 'application/json' },
      });
    return { headers, send };
  }

  /** Gives the text for QUORATE_CREDENTIAL, which is also a digest login. */
  async issueCredential(name: string, kind: 'app' | 'operator' = 'app'): Promise<string> {
    return (await this.change('POST', '/credentials', { kind, name })).secret;
  }

  /** Opens the event stream. `events` grows until it ends. */
  async follow(headers: Record<string, string> = { authorization: `Bearer ${this.token}` }) {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      get(`${this.url}/api/v1/events`, { headers, agent: false }, resolve).on('error', reject),
    );
    const events: LiveEvent[] = [];
    createInterface({ input: response })
      .on('line', (line) => line.startsWith('data: ') && events.push(JSON.parse(line.slice('data: '.length))))
      .on('error', () => undefined);
    return { events, ended: new Promise((resolve) => response.on('close', resolve)), close: () => response.destroy() };
  }

  /** A client with the platform's own identity, for edits behind the API's back. */
  async connectAsPlatform(keyFile = join(this.dataDir, 'platform.key')): Promise<Client> {
    const key = await PlatformKey.load(keyFile);
    return connect(this.connectString, { auth: [key.credential] });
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
