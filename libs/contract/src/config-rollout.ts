import { z } from 'zod';
import { KeyChange } from './config';
import { Line, Timestamp } from './http';

/** An instance is selected if any one of these takes it. */
export const CanarySelector = z
  .strictObject({
    percent: z.number().min(0).max(100).optional().describe('Each instance draws a lot, so the share is approximate'),
    ids: z.array(Line).max(1000).optional(),
    metadata: z.record(Line, Line).optional().describe('Takes the instances that have all of these values'),
  })
  .refine(
    ({ percent, ids = [], metadata = {} }) => Boolean(percent) || ids.length + Object.keys(metadata).length > 0,
    'selects no instance: give a percent, ids or metadata',
  );
export type CanarySelector = z.infer<typeof CanarySelector>;

export const Canary = z.object({
  id: z.string(),
  context: z.string(),
  author: z.string().nullable(),
  comment: z.string().nullable(),
  startedAt: Timestamp,
  selector: CanarySelector,
  changes: z.array(KeyChange),
});
export type Canary = z.infer<typeof Canary>;

export const Acknowledgement = z.object({
  id: z.string().describe('As in the registry'),
  app: z.string(),
  profile: z.string().nullable(),
  host: z.string().nullable(),
  metadata: z.record(z.string(), z.string()),
  status: z.enum(['applied', 'rejected', 'pending']),
  revision: z.int().describe("The context's revision that it runs on"),
  reason: z.string().nullable().describe('Why it rejected it'),
  updatedAt: Timestamp,
});
export type Acknowledgement = z.infer<typeof Acknowledgement>;

export const MAX_LISTED_ACKNOWLEDGEMENTS = 1000;

/** The SDK instances that a release reaches. Stock clients report nothing, and are not counted. */
export const AckReport = z.object({
  context: z.string(),
  revision: z.int(),
  canary: z.string().nullable().describe('If it is about a canary, its id. Then only the selected instances count'),
  total: z.int(),
  applied: z.int(),
  rejected: z.int(),
  pending: z.int(),
  instances: z.array(Acknowledgement).describe(`The first ${MAX_LISTED_ACKNOWLEDGEMENTS}: rejected, pending, applied`),
});
export type AckReport = z.infer<typeof AckReport>;

export const AckQuery = z.strictObject({
  revision: z.coerce.number().int().min(0).optional().describe('By default the newest. A later one counts for it'),
  canary: z.stringbool().default(false).describe('Reports on the canary instead'),
});
export type AckQuery = z.infer<typeof AckQuery>;
