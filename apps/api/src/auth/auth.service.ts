import { Inject, Injectable } from '@nestjs/common';
import type { Credentials, Identity } from '@quorate/contract';
import type { FastifyRequest } from 'fastify';
import { ApiProblem } from '../http/api-problem';
import { OPTIONS, type ApiOptions } from '../options';
import { PlatformKey } from '../platform/platform-key';
import { identityOf, type Caller } from './access';
import { LoginThrottle } from './login-throttle';
import { loginIdOf, Logins } from './logins';
import { isSameSecret, verifyPassword } from './passwords';
import { Users } from './users';

/** The name under which the audit log records what QUORATE_ADMIN_TOKEN did. */
const TOKEN_USER = 'admin-token';

@Injectable()
export class AuthService {
  /** Browsers share cookies between the ports of a host, so each platform has a name of its own. */
  readonly cookieName: string;
  private readonly throttle = new LoginThrottle();

  constructor(
    @Inject(OPTIONS) private readonly options: ApiOptions,
    key: PlatformKey,
    private readonly users: Users,
    private readonly logins: Logins,
  ) {
    this.cookieName = `quorate-${key.fingerprint}`;
  }

  async authenticate({ headers, cookies, ip: address }: FastifyRequest): Promise<Caller> {
    const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
    if (token !== undefined) {
      const { adminToken } = this.options;
      if (adminToken && isSameSecret(token, adminToken)) {
        return { ...identityOf(TOKEN_USER, 'admin'), address, loginId: null };
      }
      throw new ApiProblem('unauthenticated', 'The bearer token is wrong. Send the value of QUORATE_ADMIN_TOKEN.');
    }

    const secret = cookies[this.cookieName];
    if (!secret) throw new ApiProblem('unauthenticated', 'Log in, or send a bearer token.');
    const loginId = loginIdOf(secret);
    const login = await this.logins.find(loginId);
    if (!login) throw new ApiProblem('unauthenticated', 'This login has ended. Log in again.');
    return { ...identityOf(login.username, login.role), address, loginId };
  }

  async logIn(credentials: Credentials, address: string): Promise<{ identity: Identity; secret: string }> {
    // No name or generated password has a space, but one often comes along when they are copied from a terminal.
    const [username, password] = [credentials.username.trim(), credentials.password.trim()];
    const user = await this.users.find(username);
    this.throttle.admit(address, performance.now());
    if (!(await verifyPassword(password, user?.password)) || !user) {
      throw new ApiProblem('unauthenticated', 'The user name or the password is wrong.');
    }
    this.throttle.forgive(address);
    return { identity: identityOf(username, user.role), secret: await this.logins.begin(username, user.role, address) };
  }

  async logOut({ loginId, username, address }: Caller): Promise<void> {
    if (loginId) await this.logins.end(loginId, username, address);
  }

  /** For a stream, which outlasts the check at its start. */
  async isStillIn({ loginId }: Caller): Promise<boolean> {
    return loginId === null || (await this.logins.find(loginId)) !== undefined;
  }
}
