import { z } from 'zod';
import { listQuery, Text, Timestamp } from './http';

/** A context is `<app>` or `<app>,<profile>`. The app `application` is shared by all. */
export const ConfigContext = z.object({
  id: z.string(),
  context: z.string(),
  app: z.string(),
  profile: z.string().nullable(),
  revision: z.int(),
  keyCount: z.int(),
  updatedAt: Timestamp,
});
export type ConfigContext = z.infer<typeof ConfigContext>;

export const ConfigContextQuery = listQuery(['context', 'id', 'app', 'profile', 'revision', 'keyCount', 'updatedAt']);
export type ConfigContextQuery = z.infer<typeof ConfigContextQuery>;

export const ConfigValues = ConfigContext.extend({
  values: z.record(z.string(), z.string()).describe("The context's own keys, without those of other layers"),
});
export type ConfigValues = z.infer<typeof ConfigValues>;

export const ReleaseRequest = z.strictObject({
  baseRevision: z.int().min(0).describe('The revision that was edited; 0 for a new context'),
  set: z.record(z.string(), Text).optional(),
  remove: z.array(Text).optional(),
  comment: Text.max(2000)
    .refine((text) => !text.includes('\0'), 'must not hold the character U+0000')
    .optional(),
});
export type ReleaseRequest = z.infer<typeof ReleaseRequest>;

/** `before` is null for a key that was added, and `after` for one that was removed. */
export const KeyChange = z.object({ key: z.string(), before: z.string().nullable(), after: z.string().nullable() });
export type KeyChange = z.infer<typeof KeyChange>;

export const ReleaseSummary = z.object({
  id: z.string().describe('Also the id of its audit row'),
  context: z.string(),
  revision: z.int(),
  time: Timestamp,
  author: z.string().nullable().describe('Null for an edit made directly on the znodes'),
  comment: z.string().nullable(),
  summary: z.string(),
  changeCount: z.int(),
});
export type ReleaseSummary = z.infer<typeof ReleaseSummary>;

export const Release = ReleaseSummary.extend({ changes: z.array(KeyChange) });
export type Release = z.infer<typeof Release>;

export const ReleaseQuery = listQuery(['revision'], 'desc');
export type ReleaseQuery = z.infer<typeof ReleaseQuery>;
