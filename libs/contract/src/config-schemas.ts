import { z } from 'zod';
import { listQuery, Timestamp } from './http';

/** Where an app's merged config breaks its schema. It never quotes a value. */
export const SchemaProblem = z.object({
  context: z.string().describe('The app and profile whose merged config it is'),
  key: z.string().describe('Empty for the config as a whole'),
  message: z.string(),
  blocking: z.boolean().describe('False for one that was there before, and that the change does not touch'),
});
export type SchemaProblem = z.infer<typeof SchemaProblem>;

export const SchemaChange = z.strictObject({
  schema: z.record(z.string(), z.unknown()).describe('A JSON Schema: draft 7, 2019-09, or by default 2020-12'),
});
export type SchemaChange = z.infer<typeof SchemaChange>;

export const AppSchema = SchemaChange.extend({
  app: z.string(),
  problems: z.array(SchemaProblem).describe('Where the published config breaks it'),
});
export type AppSchema = z.infer<typeof AppSchema>;

export const SchemaSummary = z.object({ id: z.string(), app: z.string(), updatedAt: Timestamp });
export type SchemaSummary = z.infer<typeof SchemaSummary>;

export const SchemaQuery = listQuery(['app', 'id', 'updatedAt']);
export type SchemaQuery = z.infer<typeof SchemaQuery>;
