import { performance } from 'node:perf_hooks';
import type { Clock } from './host';

export const nodeClock: Clock = {
  monotonicMs: () => performance.now(),
  wallMs: () => Date.now(),
  after(delayMs, callback) {
    const timeout = setTimeout(callback, delayMs);
    return { cancel: () => clearTimeout(timeout) };
  },
  endOfTurn: (callback) => void setImmediate(callback),
};
