import { z } from 'zod';
import { Line, Text } from './http';
import { Grant, Permission } from './permissions';

export const MIN_PASSWORD_LENGTH = 12;

/** A space often comes along when a password is copied, so none counts at either end. */
const Password = Text.trim().normalize().max(1000);
export const NewPassword = Password.min(MIN_PASSWORD_LENGTH, `must have at least ${MIN_PASSWORD_LENGTH} characters`);

export const Credentials = z.strictObject({
  username: Line.trim().normalize().toLowerCase().min(1).max(100),
  password: Password.min(1),
});
export type Credentials = z.infer<typeof Credentials>;

export const PasswordChange = z.strictObject({ currentPassword: Password, newPassword: NewPassword });
export type PasswordChange = z.infer<typeof PasswordChange>;

export const Identity = z.object({
  username: z.string(),
  method: z.enum(['password', 'oidc', 'token']),
  grants: z.array(Grant.extend({ permissions: z.array(Permission) })).describe('Empty until an admin gives a role'),
  permissions: z.array(Permission).describe('Those that it has for at least one app or profile'),
});
export type Identity = z.infer<typeof Identity>;

export const LoginMethods = z.object({
  oidc: z.object({ label: z.string() }).nullable().describe('If set, send the browser to /auth/oidc/start'),
});
export type LoginMethods = z.infer<typeof LoginMethods>;
