import { z } from 'zod';
import { KeyChange } from './config';
import { Line, listQuery, Timestamp } from './http';

export const AuditAction = z.enum([
  'config.release',
  'config.outside-edit',
  'auth.login',
  'auth.logout',
  'auth.password-reset',
]);
export type AuditAction = z.infer<typeof AuditAction>;

export const AuditRow = z.object({
  id: z.string(),
  time: Timestamp,
  actor: z.string().nullable().describe('Null for a change that was not made through the API'),
  clientAddress: z.string().nullable(),
  action: AuditAction,
  target: z.string().describe('The config context, or the user'),
  revision: z.int().nullable(),
  comment: z.string().nullable(),
  summary: z.string().describe('One line, such as "Changed db.pool.size"'),
  changeCount: z.int(),
});
export type AuditRow = z.infer<typeof AuditRow>;

export const AuditDetail = AuditRow.extend({ changes: z.array(KeyChange) });
export type AuditDetail = z.infer<typeof AuditDetail>;

const Moment = z.iso.datetime({ offset: true, error: 'must be a time such as 2026-01-31T09:00:00Z' });

export const AuditQuery = listQuery(['time', 'actor', 'action', 'target'], 'desc').extend({
  actor: Line.optional(),
  action: AuditAction.optional(),
  target: Line.optional(),
  since: Moment.optional().describe('Keeps the rows at or after this time'),
  until: Moment.optional().describe('Keeps the rows before this time'),
});
export type AuditQuery = z.infer<typeof AuditQuery>;
