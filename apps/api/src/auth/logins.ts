import { Injectable } from '@nestjs/common';
import { childPath } from '@quorate/client';
import { Username, type Credentials, type PasswordChange } from '@quorate/contract';
import { randomBytes, randomUUID } from 'node:crypto';
import { recordOf } from '../audit/audit-record';
import { AuditedWriter } from '../audit/audited-writer';
import { ApiProblem } from '../http/api-problem';
import { EnsembleLink } from '../platform/ensemble-link';
import { ignoring, LOGINS_PATH } from '../platform/private-nodes';
import { Accounts, idOfSecret, userPath, type StoredLogin, type StoredUser } from './accounts';
import type { Caller } from './caller';
import { LOGIN_LIFETIME_MS } from './cookies';
import { LoginThrottle } from './login-throttle';
import { hashPassword, verifyPassword } from './passwords';

/** In the audit log, for a name that no user has: it may be a password that was typed into the wrong field. */
export const UNKNOWN_USER = '(unknown user)';

/** Begins and ends logins. Those that begin one give the secret that proves it. */
@Injectable()
export class Logins {
  private readonly throttle = new LoginThrottle();

  constructor(
    private readonly link: EnsembleLink,
    private readonly accounts: Accounts,
    private readonly writer: AuditedWriter,
  ) {}

  async withPassword({ username, password }: Credentials, address: string): Promise<string> {
    const user = await this.verify(username, password, address);
    if (!user) throw new ApiProblem('unauthenticated', 'The user name or the password is wrong.');
    return this.begin(user, 'password', address);
  }

  async begin(user: StoredUser, method: StoredLogin['method'], address: string): Promise<string> {
    const { username, loginEpoch } = user;
    if (user.disabled) {
      await this.recordFailure(username, address, 'The user is disabled');
      throw new ApiProblem('unauthenticated', `The user ${username} is disabled. Ask an admin.`);
    }
    await this.sweep();
    const secret = randomBytes(32).toString('base64url');
    const login: StoredLogin = { username, loginEpoch, method, expiresAt: Date.now() + LOGIN_LIFETIME_MS };
    await this.writer.change(
      { origin: { actor: username, token: null, clientAddress: address } },
      { path: childPath(LOGINS_PATH, idOfSecret(secret)), target: username },
      () => ({
        data: JSON.stringify(login),
        action: 'auth.login',
        summary: method === 'oidc' ? 'Logged in through OIDC' : 'Logged in',
      }),
    );
    return secret;
  }

  async end(caller: Caller): Promise<void> {
    if (caller.proof.method === 'token') return;
    const subject = { path: childPath(LOGINS_PATH, caller.proof.loginId), target: caller.username };
    await this.writer.change(caller, subject, (node) =>
      node ? { data: null, action: 'auth.logout', summary: 'Logged out' } : null,
    );
  }

  /** Ends all of the caller's logins, and begins a new one. */
  async changePassword(caller: Caller, { currentPassword, newPassword }: PasswordChange): Promise<string> {
    const { username, address, proof } = caller;
    if (proof.method !== 'password') {
      throw new ApiProblem('forbidden', 'Only a user who has logged in with a password can change it.');
    }
    const verified = await this.verify(username, currentPassword, address);
    if (!verified) throw ApiProblem.invalid([{ field: 'currentPassword', message: 'is wrong' }]);
    const change = { password: await hashPassword(newPassword), loginEpoch: randomUUID() };
    await this.writer.change(caller, { path: userPath(username), target: username }, (node) => {
      const user = node && (JSON.parse(node.data.toString()) as StoredUser);
      if (user?.loginEpoch !== verified.loginEpoch) throw new ApiProblem('unauthenticated', 'This login has ended.');
      const data = JSON.stringify({ ...user, ...change });
      return { data, action: 'auth.password-change', summary: 'Changed the password' };
    });
    return this.begin({ ...verified, ...change }, 'password', address);
  }

  /** Runs one try at proving who someone is. Unless it gives a result, it counts against the address and the name. */
  async throttled<Result>(address: string, username: string | null, attempt: () => Promise<Result>): Promise<Result> {
    const forgive = this.throttle.admit(address, username, performance.now());
    const result = await attempt();
    if (result !== undefined) forgive();
    return result;
  }

  async recordFailure(username: string, address: string, summary: string): Promise<void> {
    const origin = { actor: null, token: null, clientAddress: address };
    await this.writer.once(recordOf(origin, username, { action: 'auth.login-failed', summary }));
  }

  private async verify(username: string, password: string, address: string): Promise<StoredUser | undefined> {
    const user = Username.safeParse(username).success ? (await this.accounts.readUser(username))?.value : undefined;
    return this.throttled(address, username, async () => {
      if (await verifyPassword(password, user?.password ?? undefined)) return user;
      await this.recordFailure(user ? username : UNKNOWN_USER, address, user ? 'Wrong password' : 'No such user');
      return undefined;
    });
  }

  private async sweep(): Promise<void> {
    const over = (await this.accounts.logins.all()).filter(({ value }) => value.expiresAt <= Date.now());
    await this.link.run(() =>
      Promise.all(over.map(({ path }) => this.link.client.delete(path).catch(ignoring('NoNode')))),
    );
  }
}
