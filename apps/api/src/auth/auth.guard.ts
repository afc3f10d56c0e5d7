import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiProblem } from '../http/api-problem';
import { ACCESS, type Access, type AuthenticatedRequest } from './access';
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
    if (access === 'anyone') return true;
    if (access === undefined) throw new ApiProblem('forbidden', 'This route does not say who may use it.');

    const request = context.switchToHttp().getRequest<AuthenticatedRequest>();
    request.caller = await this.auth.authenticate(request);
    if (access === 'any-user' || request.caller.permissions.includes(access)) return true;
    throw new ApiProblem('forbidden', `This needs the permission ${access}.`);
  }
}
