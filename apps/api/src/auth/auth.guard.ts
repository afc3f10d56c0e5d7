import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { EVERYWHERE, type Scope } from '@quorate/contract';
import { splitContext } from '@quorate/sdk';
import { ApiProblem } from '../http/api-problem';
import { ACCESS, type Access, type AuthenticatedRequest, type RouteScope } from './access';
import { AuthService } from './auth.service';

@Injectable()
export class AuthGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly auth: AuthService,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const access = this.reflector.getAllAndOverride<Access | undefined>(ACCESS, [
      context.getHandler(),
      context.getClass(),
    ]);
    if (access === undefined) throw new ApiProblem('forbidden', 'This route does not say who may use it.');
    const { needs, scope } = access;
    if (needs === 'anyone') return true;
    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    const caller = (request.caller = await this.auth.authenticate(request));
    if (needs === 'any-user') return true;
    if (scope !== 'handler') caller.require(needs, scopeOf(scope, request));
    else if (caller.scopesOf(needs).length === 0) {
      throw new ApiProblem('forbidden', `This needs the permission ${needs}. Ask an admin.`);
    }
    return true;
  }
}

/** A parameter that is missing asks for the most. */
function scopeOf(scope: Exclude<RouteScope, 'handler'>, { params }: AuthenticatedRequest): Scope {
  if (scope === 'everywhere') return EVERYWHERE;
  if ('app' in scope) return { app: params[scope.app] ?? null, profile: null };
  const context = params[scope.context];
  return context === undefined ? EVERYWHERE : splitContext(context);
}
