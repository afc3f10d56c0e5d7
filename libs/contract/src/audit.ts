import { z } from 'zod';
import { KeyChange } from './config';
import { Line, listQuery, Moment, Timestamp } from './http';

/** The target of an action that starts with `config.` is a context, which decides who may read its row. */
export const AuditAction = z.enum([
  'config.release',
  'config.outside-edit',
  'config.propose',
  'config.approve',
  'config.reject',
  'config.canary-start',
  'config.canary-change',
  'config.canary-abort',
  'config.reveal',
  'config.schema',
  'webhook.create',
  'webhook.delete',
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
  'auth.login-failed',
  'auth.password-change',
  'auth.password-reset',
  'user.create',
  'user.change',
  'user.delete',
  'token.create',
  'token.revoke',
  'credential.issue',
  'credential.rotate',
  'credential.retire',
  'credential.revoke',
  'session.expire',
  'znode.create',
  'znode.edit',
  'znode.delete',
  'znode.acl',
  'platform.key-rotation',
]);
export type AuditAction = z.infer<typeof AuditAction>;

export const AuditRow = z.object({
  id: z.string(),
  time: Timestamp,
  actor: z.string().nullable().describe('Null for a change that was not made through the API'),
  token: z.string().nullable().describe("The name of the actor's token, if one was used"),
  clientAddress: z.string().nullable(),
  action: AuditAction,
  target: z
    .string()
    .describe('The config context, user, service, credential, session or znode; an instance as service/id'),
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

/** The list's filters. The file has every row that they keep, newest first. */
export const AuditExportQuery = AuditQuery.omit({ page: true, perPage: true, sort: true, order: true });
export type AuditExportQuery = z.infer<typeof AuditExportQuery>;
