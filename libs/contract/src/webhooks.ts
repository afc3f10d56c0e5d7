import { z } from 'zod';
import { Line, listQuery, Timestamp } from './http';

export const NewWebhook = z.strictObject({
  url: z.url({ protocol: /^https?$/, error: 'must be an http:// or https:// address' }).max(2000),
  app: Line.min(1).nullable().default(null).describe("Only for this app's contexts. Null for all"),
  maxAttempts: z.int().min(1).max(12).default(10).describe('The pause between them doubles, from one second'),
});
export type NewWebhook = z.infer<typeof NewWebhook>;

export const Webhook = NewWebhook.extend({
  id: z.string(),
  createdAt: Timestamp,
  queued: z.int(),
  abandoned: z.int().describe('How many deliveries were given up'),
  lastAttempt: z.object({ time: Timestamp, failure: z.string().nullable() }).nullable(),
});
export type Webhook = z.infer<typeof Webhook>;

export const IssuedWebhook = Webhook.extend({ secret: z.string().describe('Signs its deliveries. It is shown once') });
export type IssuedWebhook = z.infer<typeof IssuedWebhook>;

export const WebhookQuery = listQuery(['createdAt', 'url', 'app', 'id']);
export type WebhookQuery = z.infer<typeof WebhookQuery>;
