import type { AuditAction, AuditRow } from '@quorate/contract';
import type { ReactElement } from 'react';
import { Link } from 'react-router-dom';
import { Tag, type Tone } from '../ui/fields';
import { links } from '../ui/links';

export const actionLooks: Record<AuditAction, { label: string; tone?: Tone }> = {
  'config.release': { label: 'Release', tone: 'primary' },
  'config.outside-edit': { label: 'Outside edit', tone: 'warning' },
  'auth.login': { label: 'Sign-in' },
  'auth.logout': { label: 'Sign-out' },
  'auth.password-reset': { label: 'Password reset', tone: 'warning' },
};

export function ActionTag({ action }: { action: AuditAction }): ReactElement {
  return <Tag tone={actionLooks[action].tone}>{actionLooks[action].label}</Tag>;
}

export function Target({ row: { action, target } }: { row: AuditRow }): ReactElement {
  return action.startsWith('config.') ? <Link to={links.config(target)}>{target}</Link> : <>{target}</>;
}
