// Free of zod, because the console runs it too.
import type { Permission, Scope } from './permissions';

const SHARED_APP = 'application';

/**
 * Whether a grant's scope takes in `scope`. To read, it also takes in what its config inherits: the app's layer for all
 * profiles, and the shared app's. A change to those reaches beyond the grant, so it needs a grant of its own.
 */
export function covers(grant: Scope, permission: Permission, { app, profile }: Scope): boolean {
  const isInheritedApp = permission === 'config:read' && app === SHARED_APP;
  const isInheritedProfile = permission.endsWith(':read') && app !== null && profile === null;
  return (
    (grant.app === null || grant.app === app || isInheritedApp) &&
    (grant.profile === null || grant.profile === profile || isInheritedProfile)
  );
}
