import { z } from 'zod';
import { Line } from './http';

/** Each role may do all that the one before it may. */
export const Role = z.enum(['viewer', 'editor', 'approver', 'admin']);
export type Role = z.infer<typeof Role>;

/** The least role that has each permission, for those that a grant can give for one app or profile. */
const SCOPED = {
  'services:read': 'viewer',
  'config:read': 'viewer',
  'audit:read': 'viewer',
  'services:write': 'editor',
  'config:publish': 'editor',
  'config:approve': 'approver',
  'config:reveal': 'approver',
  'config:admin': 'admin',
} as const;

/** These concern the whole platform, so only a grant without an app and a profile gives them. */
const PLATFORM_WIDE = {
  'ensemble:read': 'viewer',
  'znodes:read': 'viewer',
  'znodes:write': 'admin',
  'sessions:expire': 'admin',
  'users:manage': 'admin',
  'credentials:manage': 'admin',
  'webhooks:manage': 'admin',
} as const;

const LEAST_ROLE = { ...SCOPED, ...PLATFORM_WIDE };

export const Permission = z.enum(Object.keys(LEAST_ROLE) as (keyof typeof LEAST_ROLE)[]);
export type Permission = z.infer<typeof Permission>;

const ScopeName = Line.trim()
  .min(1, 'must not be empty; use null for all')
  .max(200)
  .regex(/^[^/,*]*$/, 'must be one name, without "/", "," or "*"; use null for all')
  .nullable()
  .default(null);

export const Grant = z.strictObject({
  role: Role,
  app: ScopeName.describe('The app, which is also the name of its service. Null for all'),
  profile: ScopeName.describe('Null for all'),
});
export type Grant = z.infer<typeof Grant>;

/** What something belongs to. A service, and an app's config for all profiles, have no profile. */
export type Scope = Pick<Grant, 'app' | 'profile'>;

export const EVERYWHERE: Scope = { app: null, profile: null };

export function permissionsOf({ role, app, profile }: Grant): Permission[] {
  return Permission.options.filter(
    (permission) =>
      Role.options.indexOf(role) >= Role.options.indexOf(LEAST_ROLE[permission]) &&
      (permission in SCOPED || (app === null && profile === null)),
  );
}
