import { z } from 'zod';
import { Line } from './http';

export const TargetQuery = z.strictObject({
  service: z
    .union([Line, z.array(Line)])
    .optional()
    .describe('May be repeated. By default, every service'),
});
export type TargetQuery = z.infer<typeof TargetQuery>;

/** One instance, as Prometheus's HTTP service discovery reads it. */
export const TargetGroup = z.object({ targets: z.array(z.string()), labels: z.record(z.string(), z.string()) });
export type TargetGroup = z.infer<typeof TargetGroup>;
