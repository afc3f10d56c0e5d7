import { covers, type Identity, type Permission, type Scope } from '@quorate/contract';
import { createContext, use } from 'react';

export const IdentityContext = createContext<Identity | undefined>(undefined);

/** Pages are drawn only once it is known. */
export const useIdentity = (): Identity => use(IdentityContext)!;

/** Without a scope: for at least one app or profile. */
export type May = (permission: Permission, scope?: Scope) => boolean;

/** What to offer. It is the API that enforces it. */
export function useMay(): May {
  const grants = use(IdentityContext)?.grants ?? [];
  return (permission, scope) =>
    grants.some((grant) => grant.permissions.includes(permission) && (!scope || covers(grant, permission, scope)));
}

export function useMayChangeService(service?: string): boolean {
  const { grants } = useIdentity();
  const may = useMay();
  const apps = service === undefined ? grants.map(({ app }) => app) : [service];
  return apps.some((app) => may('services:write', { app, profile: null }));
}
