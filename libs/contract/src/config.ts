import { z } from 'zod';
import { Line, listQuery, Text, Timestamp } from './http';

/** A context is `<app>` or `<app>,<profile>`. The app `application` is shared by all. */
export const ConfigContext = z.object({
  id: z.string(),
  context: z.string(),
  app: z.string(),
  profile: z.string().nullable(),
  revision: z.int(),
  keyCount: z.int(),
  updatedAt: Timestamp,
  protected: z.boolean().describe('Every change to it must be proposed, and approved by a second person'),
  hasCanary: z.boolean(),
  deleted: z.boolean().describe('To undo that, restore the revision before its last one'),
});
export type ConfigContext = z.infer<typeof ConfigContext>;

export const ConfigContextQuery = listQuery([
  'context',
  'id',
  'app',
  'profile',
  'revision',
  'keyCount',
  'updatedAt',
]).extend({ deleted: z.stringbool().default(false).describe('Lists the deleted contexts instead') });
export type ConfigContextQuery = z.infer<typeof ConfigContextQuery>;

export const ConfigValues = ConfigContext.extend({
  values: z.record(z.string(), z.string()).describe("The context's own keys, without those of other layers"),
  secretKeys: z.array(z.string()).describe('Their values are masked'),
});
export type ConfigValues = z.infer<typeof ConfigValues>;

/** `before` is null for a key that was added, and `after` for one that was removed. Secret values are masked. */
export const KeyChange = z.object({
  key: z.string(),
  before: z.string().nullable(),
  after: z.string().nullable(),
  wasSecret: z.boolean().optional(),
  isSecret: z.boolean().optional(),
});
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

const LayerValue = z.object({ context: z.string(), value: z.string(), secret: z.boolean() });

export const EffectiveConfig = z.object({
  layers: z.array(z.object({ context: z.string(), revision: z.int() })).describe('Highest precedence first'),
  keys: z.array(
    LayerValue.extend({
      key: z.string(),
      hides: z.array(LayerValue).describe('What lower layers hold for the key, highest first'),
      springImportDiffers: z
        .boolean()
        .describe("Spring's spring.config.import ranks application,<profile> above <app>, and would take that value"),
    }),
  ),
});
export type EffectiveConfig = z.infer<typeof EffectiveConfig>;

export const ComparisonQuery = z.strictObject({ with: Line.describe('The other context') });
export type ComparisonQuery = z.infer<typeof ComparisonQuery>;

export const Comparison = z.object({
  revision: z.int(),
  otherRevision: z.int(),
  sameCount: z.int(),
  differences: z.array(KeyChange).describe('`before` is what this context holds, and `after` what the other one does'),
});
export type Comparison = z.infer<typeof Comparison>;

export const ConfigSearch = listQuery(['context', 'key']).extend({
  q: Line.min(1).describe('Text in a key or a value, in any case. Secret values are not searched'),
});
export type ConfigSearch = z.infer<typeof ConfigSearch>;

export const ConfigMatch = LayerValue.extend({ id: z.string(), key: z.string() });
export type ConfigMatch = z.infer<typeof ConfigMatch>;

export const ConfigFormat = z.enum(['yaml', 'json', 'properties', 'toml', 'env']);

export const ExportQuery = z.strictObject({ format: ConfigFormat.default('yaml') });
export type ExportQuery = z.infer<typeof ExportQuery>;

export const RevealRequest = z.strictObject({ key: Text });
export type RevealRequest = z.infer<typeof RevealRequest>;

export const RevealedSecret = z.object({ key: z.string(), value: z.string() });
export type RevealedSecret = z.infer<typeof RevealedSecret>;
