import ipaddr from 'ipaddr.js';
import { ApiProblem } from '../http/api-problem';

export const MAX_PER_ADDRESS = 10;
/** Higher, so that no one address can lock a user out. */
export const MAX_PER_USER = 30;
export const WINDOW_MS = 60_000;

interface Window {
  closesAt: number;
  attempts: number;
}

/** Limits the failed logins from each address, and those for each name from all addresses together. */
export class LoginThrottle {
  /** In the order in which they opened. */
  private readonly windows = new Map<string, Window>();

  /**
   * Counts an attempt before its outcome is known, so that parallel guesses gain nothing. Gives the function that takes
   * it back, for one that was no wrong guess.
   */
  admit(address: string, username: string | null, now: number): () => void {
    for (const [key, { closesAt }] of this.windows) {
      if (closesAt > now) break;
      this.windows.delete(key);
    }
    const windows = [this.open(`address ${networkOf(address)}`, MAX_PER_ADDRESS, 'from this address', now)];
    if (username !== null) windows.push(this.open(`user ${username}`, MAX_PER_USER, 'for this user', now));
    for (const window of windows) window.attempts++;
    return () => windows.forEach((window) => window.attempts--);
  }

  private open(key: string, limit: number, whose: string, now: number): Window {
    const window = this.windows.get(key) ?? { closesAt: now + WINDOW_MS, attempts: 0 };
    this.windows.set(key, window);
    if (window.attempts < limit) return window;
    const seconds = Math.ceil((window.closesAt - now) / 1000);
    throw new ApiProblem('throttled', `Too many failed logins ${whose}. Try again in ${seconds} s.`);
  }
}

/** One host on IPv6 commands a whole /64. */
function networkOf(address: string): string {
  if (!ipaddr.isValid(address)) return address;
  const parsed = ipaddr.process(address);
  return parsed.kind() === 'ipv4' ? parsed.toString() : parsed.toByteArray().slice(0, 8).join();
}
