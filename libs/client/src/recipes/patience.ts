import type { Client } from '../client';
import { hasCode, isConnectionError } from '../errors';
import { ignore } from '../request';
import type { Watcher } from '../watches';

export interface WaitOptions {
  /** Gives up, and rejects with the signal's reason. `AbortSignal.timeout(ms)` sets a time limit. */
  signal?: AbortSignal;
}

/**
 * Repeats an idempotent step until the connection lets it through, the client closes or the signal aborts. It does
 * not spin, because a request waits for a connection before it fails.
 */
export async function persist<T>(client: Client, step: () => Promise<T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    try {
      if (client.state === 'readOnly') await nextState(client);
      else return await step();
    } catch (error) {
      if (!(isConnectionError(error) || hasCode(error, 'NotReadOnly')) || client.state === 'closed') throw error;
    }
  }
}

function nextState(client: Client): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = client.onStateChange(() => {
      unsubscribe();
      resolve();
    });
  });
}

/** Like {@link persist} for a clean-up, but it stops waiting when the session ends, which cleans up too. */
export function tidyUp(client: Client, step: () => Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const unsubscribe = client.onStateChange((state) => state === 'lost' && resolve());
    if (client.sessionId === null) resolve();
    const fail = (error: Error): void =>
      isConnectionError(error) || hasCode(error, 'Closed') ? resolve() : reject(error);
    void persist(client, step).then(resolve, fail).finally(unsubscribe);
  });
}

/**
 * Calls `look` with a watcher, and if that returns false, waits until the watcher fires or the session ends.
 * Returns what `look` did.
 */
export async function lookOrWait<T>(
  client: Client,
  look: (watch: Watcher) => Promise<T | false>,
  signal: AbortSignal | undefined,
): Promise<T | false> {
  const { promise: woken, resolve: wake } = Promise.withResolvers<void>();
  const unsubscribe = client.onStateChange((state) => (state === 'lost' || state === 'closed') && wake());
  try {
    const found = await look(() => wake());
    if (found === false) await unlessAborted(woken, signal);
    return found;
  } finally {
    unsubscribe();
  }
}

/** Rejects as soon as the signal aborts, even in an outage. A result that comes after that goes to `discard`. */
export function unlessAborted<T>(
  work: Promise<T>,
  signal: AbortSignal | undefined,
  discard: (result: T) => Promise<void> | void = ignore,
): Promise<T> {
  if (signal === undefined) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work
      .then((result) => (signal.aborted ? discard(result) : resolve(result)))
      .catch(reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** For `catch`: a missing znode gives null. */
export function nullIfMissing(error: unknown): null {
  if (hasCode(error, 'NoNode')) return null;
  throw error;
}

/** A random UUID, from the host so that a simulation replays. */
export function newToken(client: Client): string {
  return client.host.random
    .bytes(16)
    .toString('hex')
    .replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}
