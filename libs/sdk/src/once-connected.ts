import { type Client, hasCode, isConnectionError } from '@quorate/client';
import { asError, type ErrorHandler } from './listeners';

const RETRY_MS = 2000;

/** Opens a view as soon as the ensemble can be reached and lets it. Each new obstacle goes to `onError`. */
export async function onceConnected(
  client: Client,
  open: () => Promise<unknown>,
  onError: ErrorHandler,
): Promise<void> {
  let lastProblem = '';
  for (;;) {
    try {
      await client.connected();
    } catch {
      return;
    }
    try {
      await open();
      return;
    } catch (thrown) {
      if (hasCode(thrown, 'Closed')) return;
      if (isConnectionError(thrown)) continue;
      const error = asError(thrown);
      if (error.message !== lastProblem) onError(error);
      lastProblem = error.message;
      await pause(client);
    }
  }
}

/** A change of state cuts it short, so that it keeps no process from ending. */
function pause(client: Client): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      timer.cancel();
      unsubscribe();
      resolve();
    };
    const timer = client.host.clock.after(RETRY_MS, end);
    const unsubscribe = client.onStateChange(end);
  });
}
