/** Where problems go that no call is waiting for. */
export type ErrorHandler = (error: Error) => void;

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** The application's callbacks. One that fails is reported, and keeps no other from running. */
export class Listeners<Args extends unknown[]> {
  private readonly entries = new Set<{ listener: (...args: Args) => unknown }>();

  constructor(private readonly onError: ErrorHandler) {}

  add(listener: (...args: Args) => unknown): () => void {
    const entry = { listener };
    this.entries.add(entry);
    return () => void this.entries.delete(entry);
  }

  emit(...args: Args): void {
    for (const { listener } of [...this.entries]) this.call(listener, ...args);
  }

  call(listener: (...args: Args) => unknown, ...args: Args): void {
    new Promise((resolve) => resolve(listener(...args))).catch((error) => this.onError(asError(error)));
  }
}
