import { type Client, type ClientOptions, type ClientTls, connect, type Credential } from '@quorate/client';
import { readFile } from 'node:fs/promises';
import { type OutputFlags, reporting } from '../outcome';

export interface ConnectionFlags extends OutputFlags {
  connect: string;
  connectTimeout: number;
  auth?: string;
  tlsCa?: string;
  tlsCert?: string;
}

function credentialsOf({ auth }: ConnectionFlags): Credential[] {
  if (auth === undefined) return [];
  // The value is not quoted, since it may be a password.
  if (!auth.includes(':')) throw new Error('--auth, or QUORATE_AUTH, has no colon. Write it as user:password.');
  return [{ scheme: 'digest', credential: auth }];
}

export async function tlsOf({ tlsCa, tlsCert }: ConnectionFlags): Promise<ClientTls | undefined> {
  if (tlsCa === undefined && tlsCert === undefined) return undefined;
  const [ca, own] = await Promise.all([tlsCa, tlsCert].map(async (path) => path && readFile(path, 'utf8')));
  return { ca, cert: own, key: own };
}

export async function clientOptionsOf(flags: ConnectionFlags): Promise<ClientOptions> {
  return { connectTimeoutMs: flags.connectTimeout * 1000, auth: credentialsOf(flags), tls: await tlsOf(flags) };
}

export async function openSession(flags: ConnectionFlags, { renewSession = false } = {}): Promise<Client> {
  return connect(flags.connect, { ...(await clientOptionsOf(flags)), renewSession });
}

/** Runs a command in a session of its own. Opening one goes through the leader, so its reads are not stale. */
export function inSession(
  flags: ConnectionFlags,
  command: (client: Client) => Promise<void>,
  options?: { renewSession: boolean },
): Promise<void> {
  return reporting(flags, () => using(openSession(flags, options), command));
}

export async function using(opening: Promise<Client>, command: (client: Client) => Promise<void>): Promise<void> {
  const client = await opening;
  await command(client).finally(() => client.close());
}

/** Only for reading: in a write, "/app/$NAME" with no NAME must not come to mean "/app". */
export function withoutLastSlash(path: string): string {
  return path.replace(/(?<=[^/])\/$/, '');
}
