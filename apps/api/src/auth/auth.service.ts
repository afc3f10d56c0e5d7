import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { ApiProblem } from '../http/api-problem';
import { OPTIONS, type ApiOptions } from '../options';
import { Accounts, ADMIN_GRANTS, grantsOfUser, idOfSecret, TOKEN_USER } from './accounts';
import { Caller, commonGrants } from './caller';
import { Cookies } from './cookies';
import { isSameSecret } from './passwords';

/** Lets a scanner for leaked secrets find a token. */
export const TOKEN_PREFIX = 'quorate_';

/** Tells who made a request. Roles are read anew each time, so a change holds from the next request on. */
@Injectable()
export class AuthService {
  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    private readonly accounts: Accounts,
    private readonly cookies: Cookies,
  ) {}

  async authenticate(request: FastifyRequest): Promise<Caller> {
    const token = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '')?.[1];
    if (token !== undefined) return this.byToken(token, request.ip);
    const secret = this.cookies.read(request, 'login');
    if (!secret) throw new ApiProblem('unauthenticated', 'Log in, or send a bearer token.');
    return this.byLogin(secret, request.ip);
  }

  async byLogin(secret: string, address: string): Promise<Caller> {
    const loginId = idOfSecret(secret);
    const login = (await this.accounts.logins.find(loginId))?.value;
    const user = login && (await this.accounts.cachedUser(login.username));
    if (!login || !user || user.disabled || user.loginEpoch !== login.loginEpoch || login.expiresAt <= Date.now()) {
      throw new ApiProblem('unauthenticated', 'This login has ended. Log in again.');
    }
    return new Caller(user.username, grantsOfUser(user), { method: login.method, loginId }, address);
  }

  private async byToken(secret: string, address: string): Promise<Caller> {
    const { adminToken } = this.options;
    if (adminToken && isSameSecret(secret, adminToken)) {
      return new Caller(TOKEN_USER, ADMIN_GRANTS, { method: 'token', tokenName: null }, address);
    }
    const token = secret.startsWith(TOKEN_PREFIX) && (await this.accounts.tokens.find(idOfSecret(secret)))?.value;
    if (!token) throw new ApiProblem('unauthenticated', 'The bearer token is wrong, or has been revoked.');
    if (token.expiresAt !== null && Date.parse(token.expiresAt) <= Date.now()) {
      throw new ApiProblem('unauthenticated', `The bearer token expired at ${token.expiresAt}. Make a new one.`);
    }
    let grants = ADMIN_GRANTS;
    if (token.ownerUid !== null) {
      const owner = await this.accounts.cachedUser(token.owner);
      if (owner?.uid !== token.ownerUid || owner.disabled) {
        throw new ApiProblem('unauthenticated', 'The owner of the bearer token has been disabled or deleted.');
      }
      grants = grantsOfUser(owner);
    }
    const proof = { method: 'token', tokenName: token.name } as const;
    return new Caller(token.owner, token.grants ? commonGrants(token.grants, grants) : grants, proof, address);
  }
}
