import { applyDecorators, createParamDecorator, SetMetadata } from '@nestjs/common';
import { ApiBearerAuth, ApiExtension } from '@nestjs/swagger';
import type { Permission } from '@quorate/contract';
import type { FastifyRequest } from 'fastify';
import type { Caller } from './caller';

export type { Caller };

/**
 * Where a route's permission must hold: for the context or the app that a path parameter names, or everywhere. With
 * `handler` it must hold somewhere, and the handler filters its answer or checks its input with {@link Caller.may}.
 */
export type RouteScope = { context: string } | { app: string } | 'everywhere' | 'handler';

/** What a route asks of its caller. A route that declares nothing is refused to all. */
export interface Access {
  needs: Permission | 'anyone' | 'any-user';
  scope: RouteScope;
}

export const ACCESS = Symbol('Access');

/** The OpenAPI document shows it too, as `x-access`. */
export function Allow(needs: Access['needs'], scope: RouteScope = 'everywhere'): MethodDecorator & ClassDecorator {
  const access: Access = { needs, scope };
  return applyDecorators(
    SetMetadata(ACCESS, access),
    ApiExtension('x-access', access),
    ...(needs === 'anyone' ? [] : [ApiBearerAuth()]),
  );
}

export type AuthenticatedRequest = FastifyRequest<{ Params: Record<string, string | undefined> }> & { caller: Caller };

export const CurrentCaller = createParamDecorator(
  (_data, context): Caller => context.switchToHttp().getRequest<AuthenticatedRequest>().caller,
);
