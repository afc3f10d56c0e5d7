import { z } from 'zod';
import { listQuery, Timestamp } from './http';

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
});
export type Member = z.infer<typeof Member>;

export const Ensemble = z.object({ engine: Engine, members: z.array(Member) });
export type Ensemble = z.infer<typeof Ensemble>;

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
