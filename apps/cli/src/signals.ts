const SIGNALS = ['SIGTERM', 'SIGINT'] as const;

/**
 * Resolves at the first SIGTERM or SIGINT. Later ones are ignored: on Ctrl-C under `npm start`, the terminal sends
 * one and npm passes on another, which must not cut the shutdown short.
 */
export function untilSignalled(): Promise<NodeJS.Signals> {
  return new Promise((resolve) => SIGNALS.forEach((signal) => process.on(signal, () => resolve(signal))));
}
