import { Body, Controller, Get, HttpCode, Post, Req, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { API_ROOT, Credentials, Identity } from '@quorate/contract';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Allow, CurrentCaller, type Caller } from './access';
import { AuthService } from './auth.service';
import { LOGIN_LIFETIME_MS } from './logins';

const COOKIE = { path: API_ROOT, httpOnly: true, sameSite: 'strict' } as const;

@Controller('auth')
export class AuthController {
  constructor(private readonly auth: AuthService) {}

  @Post('login')
  @Allow('anyone')
  @HttpCode(200)
  @ApiOperation({ summary: 'Log in, and get a cookie' })
  @ApiOkResponse({ standardSchema: Identity })
  async logIn(
    @Body({ schema: Credentials }) credentials: Credentials,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Identity> {
    const { identity, secret } = await this.auth.logIn(credentials, request.ip);
    // Behind a proxy that ends TLS, only the browser knows the scheme.
    const secure = request.headers.origin?.startsWith('https:') ?? false;
    reply.setCookie(this.auth.cookieName, secret, { ...COOKIE, secure, maxAge: LOGIN_LIFETIME_MS / 1000 });
    return identity;
  }

  @Post('logout')
  @Allow('any-user')
  @HttpCode(204)
  @ApiOperation({ summary: 'End this login' })
  async logOut(@CurrentCaller() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    await this.auth.logOut(caller);
    reply.clearCookie(this.auth.cookieName, COOKIE);
  }

  @Get('me')
  @Allow('any-user')
  @ApiOperation({ summary: 'Tell who is calling' })
  @ApiOkResponse({ standardSchema: Identity })
  me(@CurrentCaller() { username, role, permissions }: Caller): Identity {
    return { username, role, permissions };
  }
}
