import { applyDecorators, createParamDecorator, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth } from '@nestjs/swagger';
import { Permission, type Identity, type Role } from '@quorate/contract';
import type { FastifyRequest } from 'fastify';

/** What a route asks of its caller. A route that declares nothing is refused to all. */
export type Access = Permission | 'anyone' | 'any-user';
export const ACCESS = Symbol('Access');

export function Allow(access: Access): MethodDecorator & ClassDecorator {
  return applyDecorators(SetMetadata(ACCESS, access), ...(access === 'anyone' ? [] : [ApiBearerAuth()]));
}

const PERMISSIONS: Record<Role, Permission[]> = { admin: Permission.options };

export function identityOf(username: string, role: Role): Identity {
  return { username, role, permissions: PERMISSIONS[role] };
}

/** Who made a request. */
export interface Caller extends Identity {
  /** From the socket: no header is trusted to give it. */
  address: string;
  /** Null for a bearer token. */
  loginId: string | null;
}

export type AuthenticatedRequest = FastifyRequest & { caller: Caller };

export const CurrentCaller = createParamDecorator(
  (_data, context): Caller => context.switchToHttp().getRequest<AuthenticatedRequest>().caller,
);
