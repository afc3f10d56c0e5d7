import { setTimeout as pause } from 'node:timers/promises';

const POLL_MS = 20;

/**
 * Returns the probe's first result that is not false, null or undefined. A probe that throws is tried again, and its
 * last error is reported if time runs out.
 */
export async function waitUntil<T>(
  what: string,
  probe: () => T | false | null | undefined | Promise<T | false | null | undefined>,
  timeoutMs = 30_000,
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  let lastError: unknown;
  do {
    try {
      const result = await probe();
      if (result !== false && result !== null && result !== undefined) return result;
      lastError = undefined;
    } catch (error) {
      lastError = error;
    }
    await pause(POLL_MS);
  } while (performance.now() < deadline);
  throw new Error(`Gave up after ${timeoutMs} ms waiting until ${what}${lastError ? `: ${String(lastError)}` : ''}`);
}
