import { z } from 'zod';
import { Line, Text } from './http';

export const Role = z.enum(['admin']);
export type Role = z.infer<typeof Role>;

export const Permission = z.enum([
  'services:read',
  'services:write',
  'config:read',
  'config:publish',
  'ensemble:read',
  'znodes:read',
  'audit:read',
]);
export type Permission = z.infer<typeof Permission>;

export const Credentials = z.strictObject({ username: Line.min(1).max(100), password: Text.min(1).max(1000) });
export type Credentials = z.infer<typeof Credentials>;

export const Identity = z.object({ username: z.string(), role: Role, permissions: z.array(Permission) });
export type Identity = z.infer<typeof Identity>;
