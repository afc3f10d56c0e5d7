import type { AuditAction, AuditRow } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { Tag, type Tone } from '../ui/fields';
import { links } from '../ui/links';

export const actionLooks: Record<AuditAction, { label: string; tone?: Tone }> = {
  'config.release': { label: 'Release', tone: 'primary' },
  'config.outside-edit': { label: 'Outside edit', tone: 'warning' },
  'config.propose': { label: 'Proposal', tone: 'info' },
  'config.approve': { label: 'Approval', tone: 'success' },
  'config.reject': { label: 'Turned down', tone: 'warning' },
  'config.canary-start': { label: 'Canary started', tone: 'info' },
  'config.canary-change': { label: 'Canary changed', tone: 'info' },
  'config.canary-abort': { label: 'Canary aborted', tone: 'error' },
  'config.reveal': { label: 'Secret revealed', tone: 'warning' },
  'config.schema': { label: 'Schema', tone: 'info' },
  'webhook.create': { label: 'Webhook added', tone: 'success' },
  'webhook.delete': { label: 'Webhook deleted', tone: 'warning' },
  'instance.drain': { label: 'Drain', tone: 'info' },
  'instance.undrain': { label: 'Undrain', tone: 'info' },
  'instance.weight': { label: 'Weight', tone: 'info' },
  'instance.add': { label: 'Instance added', tone: 'success' },
  'instance.edit': { label: 'Instance edited', tone: 'success' },
  'instance.remove': { label: 'Instance removed', tone: 'warning' },
  'check.set': { label: 'Check set', tone: 'success' },
  'check.remove': { label: 'Check removed', tone: 'warning' },
  'auth.login': { label: 'Sign-in' },
  'auth.logout': { label: 'Sign-out' },
  'auth.login-failed': { label: 'Failed sign-in', tone: 'error' },
  'auth.password-change': { label: 'Password change' },
  'auth.password-reset': { label: 'Password reset', tone: 'warning' },
  'user.create': { label: 'User added', tone: 'success' },
  'user.change': { label: 'User changed', tone: 'info' },
  'user.delete': { label: 'User deleted', tone: 'warning' },
  'token.create': { label: 'Token created', tone: 'success' },
  'token.revoke': { label: 'Token revoked', tone: 'warning' },
  'credential.issue': { label: 'Credential issued', tone: 'success' },
  'credential.rotate': { label: 'Credential rotated', tone: 'info' },
  'credential.retire': { label: 'Old password retired', tone: 'info' },
  'credential.revoke': { label: 'Credential revoked', tone: 'warning' },
  'session.expire': { label: 'Session expired', tone: 'warning' },
  'znode.create': { label: 'Znode created', tone: 'success' },
  'znode.edit': { label: 'Znode edited', tone: 'info' },
  'znode.delete': { label: 'Znode deleted', tone: 'warning' },
  'znode.acl': { label: 'ACL changed', tone: 'warning' },
  'platform.key-rotation': { label: 'Key rotation', tone: 'warning' },
};

export function ActionTag({ action }: { action: AuditAction }): ReactElement {
  return <Tag tone={actionLooks[action].tone}>{actionLooks[action].label}</Tag>;
}

function pageOf(action: AuditAction, target: string): string | undefined {
  if (action.startsWith('config.')) return links.config(target);
  if (action.startsWith('znode.')) return links.znode(target);
  if (action.startsWith('check.')) return links.service(target, 'check');
  if (!action.startsWith('instance.')) return undefined;
  // A service's name holds no slash, but an id may.
  const slash = target.indexOf('/');
  return links.instance(target.slice(0, slash), target.slice(slash + 1));
}

export function Target({ row: { action, target } }: { row: AuditRow }): ReactElement {
  const to = pageOf(action, target);
  return to ? <Link to={to}>{target}</Link> : <>{target}</>;
}
