import { z } from 'zod';
import { Line, listQuery, Text, Timestamp } from './http';
import { Flavour, InstanceStatus } from './services';

export const MAX_WEIGHT = 10_000;

/** An instance's share of the calls, relative to the others of its service. */
const Weight = z.number().min(0).max(MAX_WEIGHT);

/** Why an instance is not up. `self` is its own word, and `bad-node` a registration that cannot be read. */
export const StatusCause = z.enum(['socket-lost', 'silent', 'check-failed', 'operator', 'self', 'bad-node']);
export type StatusCause = z.infer<typeof StatusCause>;

/** What an operator has set for one instance id. It is kept apart from the registration, and outlasts it. */
export const Override = z.object({
  id: z.string().describe("The instance's id"),
  service: z.string(),
  drained: z.boolean(),
  weight: z.number().nullable().describe("Null leaves the instance's own weight in force"),
  reason: z.string(),
  author: z.string(),
  time: Timestamp,
  registered: z.boolean().describe('Whether an instance with this id is registered now'),
});
export type Override = z.infer<typeof Override>;

export const OverrideQuery = listQuery(['id', 'time', 'author']);
export type OverrideQuery = z.infer<typeof OverrideQuery>;

/** A field that is left out stays as it is. With no drain and no weight left, the override is gone. */
export const OverrideChange = z
  .strictObject({
    drained: z.boolean().optional(),
    weight: Weight.nullable().optional(),
    reason: Line.trim().min(1, 'must say why'),
  })
  .refine(({ drained, weight }) => drained !== undefined || weight !== undefined, 'must set drained or weight');
export type OverrideChange = z.infer<typeof OverrideChange>;

export const InstanceFlag = z.object({
  kind: z.enum(['bad-node', 'not-rewritable']),
  message: z.string().describe('Fit to show to a person'),
});
export type InstanceFlag = z.infer<typeof InstanceFlag>;

export const Instance = z.object({
  id: z.string(),
  service: z.string(),
  address: z.string().nullable(),
  port: z.int().nullable(),
  secure: z.boolean().describe('Whether the port speaks TLS'),
  status: InstanceStatus.describe('The true one, even while its service falls back to it'),
  cause: StatusCause.nullable().describe('Null while it is up'),
  reason: z.string().nullable().describe('Why it is not up, fit to show to a person'),
  since: Timestamp.nullable().describe('Since when it is not up'),
  flavour: Flavour.nullable().describe('Null if its registration cannot be read'),
  flags: z.array(InstanceFlag),
  weight: z.number().describe("The one in force: the operator's, or else its own"),
  override: Override.omit({ id: true, service: true, registered: true }).nullable(),
  rewritten: z.boolean().describe('Whether the API has set its node out of service, for stock consumers'),
  metadata: z.record(z.string(), z.string()),
  registeredAt: Timestamp,
  persistent: z.boolean().describe('No session keeps it, so it stays until it is removed'),
  sessionId: z.string().nullable().describe('The session that keeps it registered; null if it is persistent'),
  path: z.string().describe('Its znode'),
  problem: z.string().nullable().describe('Why its registration cannot be read. Such an instance is unhealthy'),
});
export type Instance = z.infer<typeof Instance>;

const SORT_FIELDS = ['id', 'address', 'port', 'status', 'registeredAt', 'weight', 'flavour'] as const;

export const InstanceQuery = listQuery(SORT_FIELDS).extend({ status: InstanceStatus.optional() });
export type InstanceQuery = z.infer<typeof InstanceQuery>;

/** An instance in a list that spans services, where its own id may not be unique. */
export const InstanceMatch = Instance.extend({
  id: z.string().describe('As service/id'),
  instanceId: z.string(),
});
export type InstanceMatch = z.infer<typeof InstanceMatch>;

/**
 * `q` looks through the service, id, address:port, session and each key=value. By status, the order is unhealthy,
 * suspect, draining, up. Ties go by service, then by id.
 */
export const InstanceSearch = listQuery(['service', 'status']).extend({
  status: z.enum([...InstanceStatus.options, 'not-up']).optional(),
});
export type InstanceSearch = z.infer<typeof InstanceSearch>;

/** A persistent instance, for something that cannot register itself. */
export const InstanceFields = z.strictObject({
  address: Line.trim()
    .transform((text) => text.replace(/^\[(.*)\]$/, '$1'))
    .pipe(
      z
        .string()
        .refine(
          (text) => /^[\w-]{1,63}(\.[\w-]{1,63})*\.?$/.test(text) || z.ipv6().safeParse(text).success,
          'must be a host name or an IP address, without a scheme or a port',
        ),
    ),
  port: z.int().min(1).max(0xffff),
  secure: z.boolean().default(false),
  metadata: z.record(Line.min(1), Text.max(10_000)).default({}),
});
export type InstanceFields = z.infer<typeof InstanceFields>;

export const NewInstance = InstanceFields.extend({ id: Line.trim().optional().describe('By default, address:port') });
export type NewInstance = z.infer<typeof NewInstance>;
