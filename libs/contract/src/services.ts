import { z } from 'zod';
import { listQuery, Timestamp } from './http';

export const InstanceStatus = z.enum(['up', 'suspect', 'unhealthy', 'draining']);
export type InstanceStatus = z.infer<typeof InstanceStatus>;

/** How many instances there are, in all and by status. */
export const InstanceCounts = z.object({
  total: z.int(),
  up: z.int(),
  suspect: z.int(),
  unhealthy: z.int(),
  draining: z.int(),
});
export type InstanceCounts = z.infer<typeof InstanceCounts>;

export const Service = z.object({ id: z.string(), name: z.string(), ...InstanceCounts.shape });
export type Service = z.infer<typeof Service>;

export const ServiceQuery = listQuery(['name', 'id', 'total', ...InstanceStatus.options]).extend({
  status: InstanceStatus.optional().describe('Keeps the services that have an instance with this status'),
});
export type ServiceQuery = z.infer<typeof ServiceQuery>;

export const Instance = z.object({
  id: z.string(),
  service: z.string(),
  address: z.string().nullable(),
  port: z.int().nullable(),
  status: InstanceStatus,
  metadata: z.record(z.string(), z.string()),
  registeredAt: Timestamp,
  sessionId: z.string().nullable().describe('The session that keeps it registered; null if it is persistent'),
  path: z.string().describe('Its znode'),
  problem: z.string().nullable().describe('Why its registration cannot be read. Such an instance is unhealthy'),
});
export type Instance = z.infer<typeof Instance>;

export const InstanceQuery = listQuery(['id', 'address', 'port', 'status', 'registeredAt']).extend({
  status: InstanceStatus.optional(),
});
export type InstanceQuery = z.infer<typeof InstanceQuery>;
