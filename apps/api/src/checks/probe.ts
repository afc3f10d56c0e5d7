import type { CheckSettings } from '@quorate/contract';
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { connect, type LookupFunction } from 'node:net';
import { RefusedAddress, type AddressGuard } from './address-guard';

export interface Target {
  address: string;
  port: number;
  secure: boolean;
}

type Probe = Pick<CheckSettings, 'kind' | 'path' | 'timeoutMs'>;

const FAILURES: Record<string, string | undefined> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was closed before an answer',
  EHOSTUNREACH: 'there is no route to the host',
  ENETUNREACH: 'there is no route to the host',
  ENOTFOUND: 'its host name does not resolve',
  EAI_AGAIN: 'its host name does not resolve',
  EPROTO: 'the TLS handshake failed',
};

/** These say that this process is short of something, and nothing about the instance. */
const OWN_FAULTS = ['EMFILE', 'ENFILE', 'ENOMEM', 'ENOBUFS'];

/**
 * Checks an instance once. Gives null if it passes, or else how it failed, in words that hold nothing of its answer
 * but the status code. Rejects if the check could not be made.
 */
export async function probe(guard: AddressGuard, settings: Probe, target: Target): Promise<string | null> {
  const done = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise<string>((resolve) => {
    // An answer that came while this process was busy is read before the immediate runs.
    timer = setTimeout(() => setImmediate(resolve, `no answer within ${settings.timeoutMs} ms`), settings.timeoutMs);
  });
  try {
    return await Promise.race([attempt(guard, settings, target, done.signal), timeout]);
  } catch (error) {
    if (error instanceof RefusedAddress) return `it was not sent, because ${error.message}`;
    const { code = 'an unknown error' } = error as NodeJS.ErrnoException;
    if (OWN_FAULTS.includes(code)) throw error;
    return (
      FAILURES[code] ?? (code.startsWith('HPE_') ? 'the answer is not HTTP' : `the connection failed with ${code}`)
    );
  } finally {
    clearTimeout(timer);
    done.abort();
  }
}

/** The signal closes the socket, however the attempt ends. */
async function attempt(
  guard: AddressGuard,
  { kind, path }: Probe,
  target: Target,
  signal: AbortSignal,
): Promise<string | null> {
  const host = target.address.replace(/^\[(.*)\]$/, '$1');
  const addresses = await guard.resolve(host);
  signal.throwIfAborted();
  const lookup: LookupFunction = (_host, _options, answer) => process.nextTick(answer, null, addresses);
  const route = { host, port: target.port, lookup, autoSelectFamily: true, signal };
  const ignore = (): void => undefined;
  if (kind === 'tcp') return once(connect(route).on('error', ignore), 'connect').then(() => null);

  // Only to percent-encode the path. Whatever that holds, the host stays the registered one.
  const { pathname, search } = new URL(`http://host${path}`);
  const request = (target.secure ? https : http).get({
    ...route,
    path: pathname + search,
    agent: false,
    headers: { 'user-agent': 'Quorate health check' },
    // A certificate seldom names the address that an instance registers, and a check sends no secret.
    rejectUnauthorized: false,
  });
  const [response] = (await once(request.on('error', ignore), 'response')) as [http.IncomingMessage];
  const { statusCode = 0 } = response.on('error', ignore);
  if (statusCode >= 200 && statusCode < 300) return null;
  return `it answered ${statusCode}${statusCode >= 300 && statusCode < 400 ? ', and redirects are not followed' : ''}`;
}
