import { type Client, type ClientOptions, type ClientTls, connect, type Credential } from '@quorate/client';
import { type OutputFlags, reporting } from '../outcome';

export interface ConnectionFlags extends OutputFlags {
  connect: string;
  connectTimeout: number;
  credential?: string;
  tlsCa?: string;
  tlsCert?: string;
}

function credentialsOf({ credential }: ConnectionFlags): Credential[] {
  if (credential === undefined) return [];
  // The value is not quoted, since it may be a password.
  if (!credential.includes(':'))
    throw new Error('--credential, or QUORATE_CREDENTIAL, has no colon. Write it as user:password.');
  // A file of secrets, or of variables saved on Windows, leaves a line end behind.
  return [{ scheme: 'digest', credential: credential.replace(/[\r\n]+$/, '') }];
}

export async function tlsOf({ tlsCa, tlsCert }: ConnectionFlags): Promise<ClientTls | undefined> {
  if (tlsCa === undefined && tlsCert === undefined) return undefined;
  const { readCertificate, readCertificateAndKey } = await import('../pem');
  const [ca] = tlsCa === undefined ? [] : await readCertificate(tlsCa);
  return { ca, ...(tlsCert === undefined ? {} : await readCertificateAndKey(tlsCert, tlsCert)) };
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
