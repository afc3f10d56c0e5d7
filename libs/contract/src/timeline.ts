import { z } from 'zod';
import { Line, listQuery, Moment, Timestamp } from './http';
import { StatusCause } from './instances';
import { InstanceCounts, InstanceStatus } from './services';

export const TimelineKind = z.enum(['joined', 'left', 'changed']);
export type TimelineKind = z.infer<typeof TimelineKind>;

/** `unknown` is a departure that the API did not witness, or that ZooKeeper would not explain. */
export const TimelineCause = z.enum([
  'registered',
  'clean-exit',
  'session-expired',
  'reconnected',
  'check-passed',
  ...StatusCause.options,
  'unknown',
]);
export type TimelineCause = z.infer<typeof TimelineCause>;

export const TimelineEvent = z.object({
  id: z.string(),
  time: Timestamp,
  service: z.string(),
  instanceId: z.string(),
  endpoint: z.string().nullable().describe('As address:port'),
  kind: TimelineKind,
  from: InstanceStatus.nullable().describe('Null when it joined'),
  to: InstanceStatus.nullable().describe('Null when it left'),
  cause: TimelineCause,
  reason: z.string().nullable().describe("Such as the operator's words, or how the check failed"),
});
export type TimelineEvent = z.infer<typeof TimelineEvent>;

export const TimelineQuery = listQuery(['time'], 'desc').extend({
  service: Line.optional(),
  instanceId: Line.optional(),
  kind: TimelineKind.optional(),
  cause: TimelineCause.optional(),
  since: Moment.optional().describe('Keeps the events at or after this time'),
  until: Moment.optional().describe('Keeps the events before this time'),
});
export type TimelineQuery = z.infer<typeof TimelineQuery>;

export const ChartQuery = z.strictObject({
  service: Line.optional().describe('By default, all services together'),
  minutes: z.coerce.number().int().min(1).max(527_040).default(60).describe('How far back from now'),
  buckets: z.coerce.number().int().min(1).max(500).default(60),
});
export type ChartQuery = z.infer<typeof ChartQuery>;

export const ChartBucket = z.object({
  start: Timestamp,
  instances: InstanceCounts.describe("At the bucket's end"),
  joined: z.int(),
  left: z.int(),
  changed: z.int(),
  failures: z.int().describe('Of left and changed: turning suspect or unhealthy, and leaving with an expired session'),
});
export type ChartBucket = z.infer<typeof ChartBucket>;

/** Oldest first. Buckets start at multiples of `bucketMs`, and the last one holds the present. */
export const Chart = z.object({ bucketMs: z.int(), retentionDays: z.number(), buckets: z.array(ChartBucket) });
export type Chart = z.infer<typeof Chart>;
