import { z } from 'zod';
import { Line, Timestamp } from './http';

export const CheckKind = z.enum(['http', 'tcp']);
export type CheckKind = z.infer<typeof CheckKind>;

export const CHECK_DEFAULTS = { intervalMs: 5000, timeoutMs: 2000, failuresToUnhealthy: 3, passesToHealthy: 2 };

const Threshold = z.int().min(1).max(100);

const fields = {
  kind: CheckKind.describe('http passes on a 2xx answer to GET; tcp passes if the port takes a connection'),
  path: Line.trim()
    .regex(/^\//, 'must start with "/", as in /health. The host and port are those of each instance')
    .nullable()
    .default(null)
    .describe('Required for http'),
  intervalMs: z.int().min(100).max(3_600_000).default(CHECK_DEFAULTS.intervalMs),
  timeoutMs: z.int().min(50).max(60_000).default(CHECK_DEFAULTS.timeoutMs),
  failuresToUnhealthy: Threshold.default(CHECK_DEFAULTS.failuresToUnhealthy).describe('Failures in a row'),
  passesToHealthy: Threshold.default(CHECK_DEFAULTS.passesToHealthy).describe('Passes in a row'),
};

/** A service's one check. It goes to the address and port that each instance has registered. */
export const CheckSettings = z
  .strictObject(fields)
  .refine(({ kind, path }) => kind !== 'http' || path !== null, { path: ['path'], error: 'is required for http' })
  .refine(({ kind, path }) => kind !== 'tcp' || path === null, { path: ['path'], error: 'is only for http' });
export type CheckSettings = z.infer<typeof CheckSettings>;

export const Check = z.object({ id: z.string(), service: z.string(), ...fields, author: z.string(), time: Timestamp });
export type Check = z.infer<typeof Check>;
