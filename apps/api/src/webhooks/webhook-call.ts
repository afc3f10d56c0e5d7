import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import type { LookupFunction } from 'node:net';
import { RefusedAddress, type AddressGuard } from '../checks/address-guard';
import type { StoredWebhook } from './webhook-queues';

export const SECRET_PREFIX = 'whsec_';
const TIMEOUT_MS = 10_000;

/** Posts the body once, signed as Standard Webhooks has it. Gives null on success, and else how it failed. */
export async function callWebhook(
  guard: AddressGuard,
  { url, secret }: StoredWebhook,
  body: Buffer,
  term: AbortSignal,
): Promise<string | null> {
  const { id } = (JSON.parse(body.toString()) as { data: { id: string } }).data;
  const timestamp = Math.floor(Date.now() / 1000);
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64');
  const headers = {
    ...{ 'content-type': 'application/json', 'user-agent': 'Quorate webhook' },
    ...{ 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` },
  };
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  try {
    const target = new URL(url);
    const addresses = await guard.resolve(target.hostname.replace(/^\[(.*)\]$/, '$1'));
    const lookup: LookupFunction = (_host, _options, answer) => process.nextTick(answer, null, addresses);
    const options = {
      method: 'POST',
      headers,
      lookup,
      autoSelectFamily: true,
      agent: false,
      signal: AbortSignal.any([timeout, term]),
    };
    const request = (target.protocol === 'https:' ? https : http).request(target, options).on('error', () => undefined);
    const [response] = (await once(request.end(body), 'response')) as [http.IncomingMessage];
    const { statusCode = 0 } = response.on('error', () => undefined).destroy();
    return statusCode >= 200 && statusCode < 300 ? null : `It answered ${statusCode}`;
  } catch (error) {
    if (error instanceof RefusedAddress) return `It was not sent, because ${error.message}`;
    if (timeout.aborted) return `No answer within ${TIMEOUT_MS / 1000} s`;
    return `The connection failed with ${(error as NodeJS.ErrnoException).code ?? 'an unknown error'}`;
  }
}
