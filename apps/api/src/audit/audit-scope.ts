import { EVERYWHERE, type AuditRow, type Scope } from '@quorate/contract';
import { splitContext } from '@quorate/sdk';
import { Brackets } from 'typeorm';

/** The app and the profile that a row is about. One about the platform itself is for readers of everything. */
export function scopeOfRow({ action, target }: Pick<AuditRow, 'action' | 'target'>): Scope {
  if (action.startsWith('config.')) return splitContext(target);
  return /^(instance|check)\./.test(action) ? { app: target.split('/')[0], profile: null } : EVERYWHERE;
}

/** The contract's `covers`, in SQL. Undefined if these scopes take in every row. */
export function withinScopes(scopes: readonly Scope[]): Brackets | undefined {
  if (scopes.some(({ app, profile }) => app === null && profile === null)) return undefined;
  return new Brackets((where) => {
    if (scopes.length === 0) where.where('1 = 0');
    scopes.forEach(({ app, profile }, index) => {
      const ofApp = app === null ? 'audit.app IS NOT NULL' : `audit.app = :app${index}`;
      const ofProfile = profile === null ? '' : ` AND (audit.profile IS NULL OR audit.profile = :profile${index})`;
      where.orWhere(`(${ofApp}${ofProfile})`, { [`app${index}`]: app, [`profile${index}`]: profile });
    });
  });
}
