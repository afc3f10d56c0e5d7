import { z } from 'zod';
import { KeyChange } from './config';
import { Line, listQuery, Moment, Timestamp } from './http';

export const AuditAction = z.enum([
  'config.release',
  'config.outside-edit',
  'instance.drain',
  'instance.undrain',
  'instance.weight',
  'instance.add',
  'instance.edit',
  'instance.remove',
  'check.set',
  'check.remove',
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
  target: z.string().describe('The config context, the user, the service, or an instance as service/id'),
  revision: z.int().nullable(),
  comment: z.string().nullable(),
  summary: z.string().describe('One line, such as "Changed db.pool.size"'),
  changeCount: z.int(),
});
export type AuditRow = z.infer<typeof AuditRow>;

export const AuditDetail = AuditRow.extend({ changes: z.array(KeyChange) });
export type AuditDetail = z.infer<typeof AuditDetail>;

export const AuditQuery = listQuery(['time', 'actor', 'action', 'target'], 'desc').extend({
  actor: Line.optional(),
  action: AuditAction.optional(),
  target: Line.optional(),
  since: Moment.optional().describe('Keeps the rows at or after this time'),
  until: Moment.optional().describe('Keeps the rows before this time'),
});
export type AuditQuery = z.infer<typeof AuditQuery>;
