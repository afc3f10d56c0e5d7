import { z } from 'zod';
import { CheckKind } from './checks';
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

/** Whose layout a registration has. The SDK writes Spring Cloud's. */
export const Flavour = z.enum(['spring', 'curator', 'dubbo3', 'dubbo2']);
export type Flavour = z.infer<typeof Flavour>;

export const ServiceFlag = z.object({
  kind: z.enum(['none-up', 'mixed-flavours', 'bad-nodes', 'large-child-list', 'not-rewritable']),
  message: z.string().describe('What is wrong and what follows from it, fit to show to a person'),
});
export type ServiceFlag = z.infer<typeof ServiceFlag>;

export const Service = z.object({
  id: z.string(),
  name: z.string(),
  ...InstanceCounts.shape,
  flavours: z.array(Flavour),
  flags: z.array(ServiceFlag),
  fallingBack: z.boolean().describe('None is up, so consumers are given the suspect and unhealthy instances'),
  check: CheckKind.nullable(),
  consumerCount: z.int(),
  overrideCount: z.int().describe('Drains and weights, also of instances that are not registered now'),
  trouble: z.int().describe('For sorting: 0 if it has no flag and no suspect or unhealthy instance; higher is worse'),
});
export type Service = z.infer<typeof Service>;

export const ServiceQuery = listQuery([
  'name',
  'id',
  'total',
  ...InstanceStatus.options,
  'consumerCount',
  'trouble',
]).extend({
  status: InstanceStatus.optional().describe('Keeps the services that have an instance with this status'),
  troubled: z.stringbool().optional().describe('Keeps the services whose trouble is, or is not, above 0'),
});
export type ServiceQuery = z.infer<typeof ServiceQuery>;

/** A subscriber through the SDK, or a Dubbo 2 consumer. Other stock clients do not say what they consume. */
export const Consumer = z.object({
  id: z.string(),
  service: z.string(),
  kind: z.enum(['sdk', 'dubbo2']),
  app: z.string().nullable(),
  address: z.string().nullable(),
  sessionId: z.string().nullable(),
  since: Timestamp,
});
export type Consumer = z.infer<typeof Consumer>;

export const ConsumerQuery = listQuery(['app', 'id', 'kind', 'address', 'since']);
export type ConsumerQuery = z.infer<typeof ConsumerQuery>;
