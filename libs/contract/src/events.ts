import { z } from 'zod';

/**
 * The data of each unnamed server-sent event. An event says what to read again, not what it has become, so a missed
 * one loses nothing: read everything again when the stream opens. Changes that come in a burst share one event.
 */
export const LiveEvent = z.discriminatedUnion('topic', [
  /** Sent first, whenever the API loses or regains the ensemble, and every 15 seconds. */
  z.object({ topic: z.literal('status'), connected: z.boolean() }),
  /** Anything about these services: their instances, overrides, check or consumers. */
  z.object({ topic: z.literal('services'), names: z.array(z.string()) }),
  /** The timeline has new events of these services. */
  z.object({ topic: z.literal('timeline'), names: z.array(z.string()) }),
  /** The values, protection, canary or schema of these contexts. */
  z.object({ topic: z.literal('config'), names: z.array(z.string()) }),
  /** What instances have acknowledged of these contexts. */
  z.object({ topic: z.literal('acks'), names: z.array(z.string()) }),
  /** A proposal for these contexts came or went. */
  z.object({ topic: z.literal('proposals'), names: z.array(z.string()) }),
  z.object({ topic: z.literal('audit') }),
  z.object({ topic: z.literal('sessions') }),
  z.object({ topic: z.literal('ensemble') }),
]);
export type LiveEvent = z.infer<typeof LiveEvent>;
