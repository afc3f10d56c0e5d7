import { z } from 'zod';
import { Timestamp } from './http';

export const Contender = z.object({
  id: z.string().describe("Its znode's name"),
  holds: z.boolean(),
  mode: z.enum(['exclusive', 'read', 'write', 'lease']),
  label: z.string().describe('The start of its data: usually an address, or the id of a candidate'),
  sessionId: z.string(),
  since: Timestamp.describe('When it joined the line'),
});
export type Contender = z.infer<typeof Contender>;

/** A line of ephemeral sequential znodes, as Curator, kazoo and Quorate's client make them. */
export const Lock = z.object({
  id: z.string(),
  path: z.string(),
  kind: z.enum(['lock', 'read-write-lock', 'semaphore', 'election']),
  contenderCount: z.int(),
  contenders: z.array(Contender).describe('The first 100, in order'),
});
export type Lock = z.infer<typeof Lock>;

export const LockReport = z.object({
  locks: z.array(Lock),
  complete: z.boolean().describe('False if it stopped at a limit. Give a deeper `path`'),
  unreadable: z.int().describe('Znodes whose ACL shuts the platform out'),
});
export type LockReport = z.infer<typeof LockReport>;
