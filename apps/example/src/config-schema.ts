import { z } from 'zod';

/** Every value arrives as text. A release that fails this is rejected, and the service keeps what it had. */
export const configSchema = z.object({
  greeting: z.string().default('Hello'),
  retries: z.coerce.number().int().min(0).max(10).default(3),
});

export type ExampleConfig = z.output<typeof configSchema>;
