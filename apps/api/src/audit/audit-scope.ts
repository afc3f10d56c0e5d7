import { EVERYWHERE, type AuditRow, type Scope } from '@quorate/contract';
import { splitContext } from '@quorate/sdk';

/** The app and the profile that a row is about. One about the platform itself is for readers of everything. */
export function scopeOfRow({ action, target }: Pick<AuditRow, 'action' | 'target'>): Scope {
  if (action.startsWith('config.')) return splitContext(target);
  return /^(instance|check)\./.test(action) ? { app: target.split('/')[0], profile: null } : EVERYWHERE;
}
