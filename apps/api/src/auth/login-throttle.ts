import { ApiProblem } from '../http/api-problem';

export const MAX_ATTEMPTS = 10;
export const WINDOW_MS = 60_000;

/** Limits the failed logins from each address. */
export class LoginThrottle {
  /** In the order in which their windows opened. */
  private readonly windows = new Map<string, { closesAt: number; attempts: number }>();

  /** Counts an attempt before its outcome is known, so that parallel guesses gain nothing. */
  admit(address: string, now: number): void {
    for (const [other, { closesAt }] of this.windows) {
      if (closesAt > now) break;
      this.windows.delete(other);
    }
    const window = this.windows.get(address) ?? { closesAt: now + WINDOW_MS, attempts: 0 };
    this.windows.set(address, window);
    if (window.attempts >= MAX_ATTEMPTS) {
      const seconds = Math.ceil((window.closesAt - now) / 1000);
      throw new ApiProblem('throttled', `Too many failed logins from this address. Try again in ${seconds} s.`);
    }
    window.attempts++;
  }

  /** Takes back an attempt that was no wrong guess. */
  forgive(address: string): void {
    const window = this.windows.get(address);
    if (window && window.attempts > 0) window.attempts--;
  }
}
