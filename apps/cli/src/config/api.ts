// Node's own client, because fetch takes longer to load than a request takes, and cannot be given an authority.
import type { Problem } from '@quorate/contract';
import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { ExitCode, Failure, type OutputFlags, reporting } from '../outcome';

const PER_PAGE = 10_000;

const EXIT_CODES: Record<number, ExitCode | undefined> = {
  401: ExitCode.Denied,
  403: ExitCode.Denied,
  404: ExitCode.Missing,
  409: ExitCode.Conflict,
  422: ExitCode.BreaksSchema,
  503: ExitCode.Unreachable,
  504: ExitCode.Unknown,
};

export interface ApiFlags extends OutputFlags {
  url: string;
  token?: string;
  httpsCa?: string;
  requestTimeout: number;
}

type Query = Record<string, string | number | boolean | undefined>;

/** A path whose inserted names stay names, whatever they hold. */
export function route(parts: TemplateStringsArray, ...names: (string | number)[]): string {
  if (names.includes('')) throw new Error('A name is empty. Is a shell variable not set?');
  return String.raw(parts, ...names.map(encodeURIComponent));
}

export class Api {
  private constructor(
    private readonly base: URL,
    private readonly token: string,
    private readonly ca: string | undefined,
    private readonly timeoutMs: number,
  ) {}

  static async open({ url, token, httpsCa, requestTimeout }: ApiFlags): Promise<Api> {
    const base = /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url) : undefined;
    if (base === undefined || base.username !== '') {
      throw new Error("--url, or QUORATE_URL, must be the console's address, such as https://quorate.example.com.");
    }
    const bearer = token ?? process.env.QUORATE_ADMIN_TOKEN?.trim();
    if (!bearer || /[^\x21-\x7e]/.test(bearer)) {
      const cause = bearer ? 'The token holds a space or a character that no token has' : 'No token is given';
      throw new Failure(ExitCode.Denied, 'unauthenticated', `${cause}. Set QUORATE_TOKEN to one from the console.`);
    }
    const [ca] = httpsCa === undefined ? [] : await (await import('../pem')).readCertificate(httpsCa);
    return new Api(base, bearer, ca, requestTimeout * 1000);
  }

  get<Answer>(path: string, query: Query = {}): Promise<Answer> {
    return this.send('GET', path, undefined, query);
  }

  /** All of a list, or its first `limit` records. */
  async list<Row>(path: string, query: Query = {}, limit = Infinity): Promise<Row[]> {
    const perPage = Math.min(limit, PER_PAGE);
    const rows: Row[] = [];
    for (let page = 1; rows.length === (page - 1) * perPage && rows.length < limit; page++) {
      rows.push(...(await this.get<Row[]>(path, { ...query, page, perPage })));
    }
    return rows.slice(0, limit);
  }

  /** Undefined if there is no such thing. */
  find<Answer>(path: string, query?: Query): Promise<Answer | undefined> {
    return this.get<Answer>(path, query).catch((error) => {
      if (error instanceof Failure && error.code === 'not-found') return undefined;
      throw error;
    });
  }

  async send<Answer>(method: string, path: string, body?: object, query?: Query): Promise<Answer> {
    const content = await this.call(method, path, body, query);
    return (content === '' ? undefined : JSON.parse(content)) as Answer;
  }

  /** The answer as text, which for an export is not JSON. */
  async call(method: string, path: string, body?: object, query: Query = {}): Promise<string> {
    const given = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) if (value !== undefined) given.set(name, `${value}`);
    const search = given.size === 0 ? '' : `?${given.toString()}`;
    const root = this.base.pathname.replace(/(\/api\/v1)?\/*$/, '/api/v1');
    const [response, content] = await this.exchange(method, root + path + search, body && JSON.stringify(body));
    const { statusCode: status = 0, headers } = response;
    const type = headers['content-type'] ?? '';
    if (status < 300 && !type.startsWith('text/html')) return content;
    if (type.startsWith('application/problem+json')) throw failureOf(JSON.parse(content) as Problem);
    const moved = headers.location === undefined ? '' : `, and points to ${headers.location}`;
    const message = `${this.base.origin} does not answer as Quorate's API does: it gave status ${status}${moved}.`;
    // A proxy may have passed the request on before it gave up.
    throw status >= 500 ? lost(isChange(method, path), message) : new Error(`${message} Check --url.`);
  }

  private async exchange(method: string, path: string, body?: string): Promise<[IncomingMessage, string]> {
    const isSecure = this.base.protocol === 'https:';
    const { request } = isSecure ? await import('node:https') : await import('node:http');
    const headers = { authorization: `Bearer ${this.token}`, ...(body && { 'content-type': 'application/json' }) };
    const signal = AbortSignal.timeout(this.timeoutMs);
    let wasSent = false;
    try {
      // Without a pool, no request goes to a socket that the server is just closing.
      const response = await new Promise<IncomingMessage>((resolve, reject) =>
        request(this.base.origin, { method, path, headers, ca: this.ca, signal, agent: false }, resolve)
          .on('socket', (socket) => socket.once(isSecure ? 'secureConnect' : 'connect', () => (wasSent = true)))
          .on('error', reject)
          .end(body),
      );
      return [response, await text(response)];
    } catch (error) {
      const { code = '', message } = error as NodeJS.ErrnoException;
      const cause = signal.aborted ? `no answer in ${this.timeoutMs / 1000} s` : code || message;
      const cure = /CERT|SIGNATURE/.test(code) ? 'Name its authority with --https-ca.' : 'Check --url, or QUORATE_URL.';
      throw lost(wasSent && isChange(method, path), `Cannot reach ${this.base.origin} (${cause}). ${cure}`);
    }
  }
}

function isChange(method: string, path: string): boolean {
  return method !== 'GET' && !/\/(change-sets\/(preview|import)|config\/[^/]+\/reveal)$/.test(path);
}

function lost(mayHaveChanged: boolean, message: string): Failure {
  if (!mayHaveChanged) return new Failure(ExitCode.Unreachable, 'unavailable', message);
  return new Failure(ExitCode.Unknown, 'outcome-unknown', `${message} The change may or may not have been made.`);
}

function failureOf(problem: Problem): Failure {
  const { status, code, detail } = problem;
  return new Failure(EXIT_CODES[status] ?? ExitCode.Failed, code, detail, { problem });
}

/** Runs a command against the API, and turns a failure into one line and an exit code. */
export function withApi(flags: ApiFlags, command: (api: Api) => Promise<void>): Promise<void> {
  return reporting(flags, async () => command(await Api.open(flags)));
}
