import { Body, Controller, Get, HttpCode, Post, Req, Res } from '@nestjs/common';
import { ApiOkResponse, ApiOperation } from '@nestjs/swagger';
import { Credentials, Identity, LoginMethods, PasswordChange } from '@quorate/contract';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Allow, CurrentCaller, type Caller } from './access';
import { AuthService } from './auth.service';
import { Cookies } from './cookies';
import { Logins } from './logins';
import { OidcService, reasonOf } from './oidc.service';

@Controller('auth')
export class AuthController {
  constructor(
    private readonly auth: AuthService,
    private readonly cookies: Cookies,
    private readonly logins: Logins,
    private readonly oidc: OidcService,
  ) {}

  @Get('methods')
  @Allow('anyone')
  @ApiOperation({ summary: 'Tell how one can log in, besides with a password' })
  @ApiOkResponse({ standardSchema: LoginMethods })
  methods(): LoginMethods {
    return { oidc: this.oidc.offer };
  }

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
    const secret = await this.logins.withPassword(credentials, request.ip);
    this.cookies.set(reply, 'login', secret);
    return (await this.auth.byLogin(secret, request.ip)).identity;
  }

  @Get('oidc/start')
  @Allow('anyone')
  @ApiOperation({ summary: 'Send the browser to the OIDC provider' })
  async startOidc(@Res() reply: FastifyReply): Promise<void> {
    await redirecting(reply, async () => {
      const { url, secret } = await this.oidc.begin();
      this.cookies.set(reply, 'oidc', secret);
      return url;
    });
  }

  @Get('oidc/callback')
  @Allow('anyone')
  @ApiOperation({ summary: 'Take the browser back from the OIDC provider, and give it a cookie' })
  async finishOidc(@Req() request: FastifyRequest, @Res() reply: FastifyReply): Promise<void> {
    await redirecting(reply, async () => {
      const secret = await this.oidc.finish(request.url, this.cookies.read(request, 'oidc'), request.ip);
      this.cookies.set(reply, 'login', secret);
      this.cookies.clear(reply, 'oidc');
      return '/';
    });
  }

  @Post('logout')
  @Allow('any-user')
  @HttpCode(204)
  @ApiOperation({ summary: 'End this login' })
  async logOut(@CurrentCaller() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    await this.logins.end(caller);
    this.cookies.clear(reply, 'login');
  }

  @Post('password')
  @Allow('any-user')
  @HttpCode(204)
  @ApiOperation({ summary: 'Change your password, which ends your other logins' })
  async changePassword(
    @CurrentCaller() caller: Caller,
    @Body({ schema: PasswordChange }) change: PasswordChange,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    this.cookies.set(reply, 'login', await this.logins.changePassword(caller, change));
  }

  @Get('me')
  @Allow('any-user')
  @ApiOperation({ summary: 'Tell who is calling, and what they may do' })
  @ApiOkResponse({ standardSchema: Identity })
  me(@CurrentCaller() caller: Caller): Identity {
    return caller.identity;
  }
}

/** A browser is on its way here, so a failure sends it to the login page, which shows the reason. */
async function redirecting(reply: FastifyReply, destination: () => Promise<string>): Promise<void> {
  const failed = (error: unknown): string =>
    `/#/login?${new URLSearchParams({ error: `The login failed: ${reasonOf(error)}` }).toString()}`;
  reply.redirect(await destination().catch(failed), 302);
}
