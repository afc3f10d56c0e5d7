import { z } from 'zod';
import { listQuery, Moment, Timestamp } from './http';

/** Which server the ensemble runs: Quorate's own, or Apache ZooKeeper. */
export const Engine = z.enum(['quorate', 'zookeeper']);
export type Engine = z.infer<typeof Engine>;

export const MemberRole = z.enum(['standalone', 'leader', 'follower', 'observer', 'looking', 'unreachable']);
export type MemberRole = z.infer<typeof MemberRole>;

export const Member = z.object({
  id: z.string().describe('Its server id; on Apache ZooKeeper, its address'),
  address: z.string().nullable().describe('The host:port where it serves clients'),
  role: MemberRole,
  epoch: z.int().nullable(),
  zxid: z.string().nullable().describe('Its last transaction, as 0x and hex digits'),
  lag: z.int().nullable().describe('How many transactions it is behind the leader; null in another epoch'),
});
export type Member = z.infer<typeof Member>;

export const Ensemble = z.object({ engine: Engine, members: z.array(Member) });
export type Ensemble = z.infer<typeof Ensemble>;

/** A figure is null where the member did not answer, or its engine does not tell. */
export const MemberSample = z.object({
  id: z.string(),
  requestsPerSecond: z.number().nullable(),
  latencyMs: z.number().nullable().describe('The mean since the sample before; null without requests'),
  sessions: z.int().nullable().describe('Connected to this member'),
  watches: z.int().nullable(),
  outstanding: z.int().nullable(),
  znodes: z.int().nullable(),
  lag: z.int().nullable(),
});
export type MemberSample = z.infer<typeof MemberSample>;

export const EnsembleSample = z.object({
  time: Timestamp,
  writesPerSecond: z.number().nullable().describe('Transactions of the whole ensemble'),
  members: z.array(MemberSample),
});
export type EnsembleSample = z.infer<typeof EnsembleSample>;

/** As the copy of the API that answers has seen it since its start. Both lists are oldest first. */
export const EnsembleSeries = z.object({
  intervalMs: z.int(),
  samples: z.array(EnsembleSample).describe('Of the last 15 minutes'),
  elections: z.array(z.object({ time: Timestamp, epoch: z.int(), leaderId: z.string() })),
  notes: z.array(z.string()).describe('What cannot be shown, and which four-letter word to allow'),
});
export type EnsembleSeries = z.infer<typeof EnsembleSeries>;

export const SeriesQuery = z.strictObject({ after: Moment.optional().describe('Keeps the samples after this time') });
export type SeriesQuery = z.infer<typeof SeriesQuery>;

/** A field is null where the engine, or the member that answered, does not tell. */
export const Session = z.object({
  id: z.string().describe('As 0x and hex digits'),
  clientAddress: z.string(),
  memberId: z.string(),
  timeoutMs: z.int(),
  ephemeralCount: z.int().nullable(),
  watchCount: z.int().nullable(),
  identities: z.array(z.string()).nullable(),
  connectedAt: Timestamp.nullable(),
  idleMs: z.int().nullable(),
  instances: z.array(z.object({ service: z.string(), id: z.string() })).describe('Up to 20 that it registered'),
  own: z.boolean().describe('Whether it is the session of the API process that answered'),
});
export type Session = z.infer<typeof Session>;

export const SessionId = z
  .string()
  .regex(/^(0x)?[0-9a-f]{1,16}$/i, 'must be hex digits, as in 0x1a2b')
  .transform((text) => `0x${text.toLowerCase().replace(/^(0x)?0*(?=.)/, '')}`);

export const SessionWatch = z.object({
  kind: z.enum(['data', 'children', 'persistent', 'recursive']),
  path: z.string(),
});
export type SessionWatch = z.infer<typeof SessionWatch>;

/** Each list is cut at 1,000 entries. */
export const SessionDetail = Session.extend({
  ephemerals: z.array(z.string()).nullable(),
  watches: z.array(SessionWatch).nullable(),
  canExpire: z.boolean().describe('False on Apache ZooKeeper'),
  notes: z.array(z.string()).describe('What cannot be shown, and which four-letter word to allow'),
});
export type SessionDetail = z.infer<typeof SessionDetail>;

export const SessionQuery = listQuery([
  'id',
  'clientAddress',
  'memberId',
  'timeoutMs',
  'ephemeralCount',
  'watchCount',
  'connectedAt',
  'idleMs',
]);
export type SessionQuery = z.infer<typeof SessionQuery>;
