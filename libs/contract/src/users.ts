import { z } from 'zod';
import { NewPassword } from './auth';
import { Line, listQuery, Timestamp } from './http';
import { Grant } from './permissions';

/** Kept in lower case, so that two users never differ by case alone. */
export const Username = Line.trim()
  .normalize()
  .toLowerCase()
  .max(100)
  .regex(/^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.@+-]*$/u, 'must be letters, digits and _ . @ + -, without spaces');

const Grants = z.array(Grant).max(200);

export const User = z.object({
  id: z.string(),
  username: z.string(),
  source: z.enum(['local', 'oidc']),
  grants: z.array(Grant),
  groupGrants: z.array(Grant).describe('What its groups at the OIDC provider gave it at its last login'),
  disabled: z.boolean(),
  hasPassword: z.boolean(),
  builtIn: z.boolean().describe('The user `admin`, which keeps its role and cannot be deleted'),
  createdAt: Timestamp,
  version: z.int(),
});
export type User = z.infer<typeof User>;

export const UserQuery = listQuery(['username', 'id', 'source', 'createdAt']);
export type UserQuery = z.infer<typeof UserQuery>;

export const NewUser = z.strictObject({
  username: Username,
  password: NewPassword.optional().describe('Leave it out for an account that only has tokens'),
  grants: Grants,
});
export type NewUser = z.infer<typeof NewUser>;

/** A field that is left out stays as it is. A new password, or disabling, ends the user's logins. */
export const UserChange = z.strictObject({
  grants: Grants.optional(),
  password: NewPassword.optional(),
  disabled: z.boolean().optional(),
  version: z.int().optional().describe('The one that was edited; 409 if the user has changed since'),
});
export type UserChange = z.infer<typeof UserChange>;

/** A token acts as its owner, and never may more than its owner may at that moment. */
export const Token = z.object({
  id: z.string(),
  name: z.string(),
  owner: z.string(),
  grants: z.array(Grant).nullable().describe("Null for all of its owner's"),
  createdAt: Timestamp,
  expiresAt: Timestamp.nullable(),
});
export type Token = z.infer<typeof Token>;

export const TokenQuery = listQuery(['name', 'id', 'owner', 'createdAt', 'expiresAt']).extend({
  owner: Line.optional(),
});
export type TokenQuery = z.infer<typeof TokenQuery>;

export const NewToken = z.strictObject({
  name: Line.trim().min(1, 'must say what the token is for').max(100),
  owner: Username.optional().describe('By default the caller. Another needs users:manage'),
  grants: Grants.min(1).nullable().default(null),
  expiresInDays: z.number().positive().max(3650).nullable().default(90).describe('Null for never'),
});
export type NewToken = z.infer<typeof NewToken>;

export const IssuedToken = Token.extend({ secret: z.string().describe('The bearer token. It is shown only now') });
export type IssuedToken = z.infer<typeof IssuedToken>;
