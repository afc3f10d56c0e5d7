import { Inject, Injectable } from '@nestjs/common';
import { Username, type Grant, type LoginMethods } from '@quorate/contract';
import { isDeepStrictEqual } from 'node:util';
import { AuditedWriter } from '../audit/audited-writer';
import { ApiProblem, shorten } from '../http/api-problem';
import { OPTIONS, type ApiOptions } from '../options';
import { Accounts, ADMIN, newUser, TOKEN_USER, userPath, type StoredUser } from './accounts';
import { grantText } from './caller';
import { Logins, UNKNOWN_USER } from './logins';
import { OidcProvider, type Claims } from './oidc-provider';

/** Turns the provider's word into a user and a login. A user is the provider's subject, whatever it is named later. */
@Injectable()
export class OidcService {
  private readonly provider: OidcProvider | undefined;

  constructor(
    @Inject(OPTIONS) options: ApiOptions,
    private readonly accounts: Accounts,
    private readonly logins: Logins,
    private readonly writer: AuditedWriter,
  ) {
    this.provider = options.oidc && new OidcProvider(options.oidc, options.publicUrl);
  }

  get offer(): LoginMethods['oidc'] {
    return this.provider ? { label: this.provider.options.label ?? 'Single sign-on' } : null;
  }

  begin(): Promise<{ url: string; secret: string }> {
    return this.configured().begin();
  }

  /** Gives the secret of the new login. */
  async finish(requestUrl: string, secret: string | undefined, address: string): Promise<string> {
    const provider = this.configured();
    const user = await this.logins.throttled(address, null, async () => {
      try {
        return await this.userOf(await provider.finish(requestUrl, secret), address);
      } catch (error) {
        await this.logins.recordFailure(UNKNOWN_USER, address, `Through OIDC: ${reasonOf(error)}`);
        throw error;
      }
    });
    return this.logins.begin(user, 'oidc', address);
  }

  private configured(): OidcProvider {
    if (!this.provider) throw new ApiProblem('not-found', 'OIDC is not set up. Start with --oidc-issuer.');
    return this.provider;
  }

  private async userOf(claims: Claims, address: string): Promise<StoredUser> {
    const oidc = { issuer: claims.iss, subject: claims.sub };
    const known = (await this.accounts.users.all()).find(({ value }) => isDeepStrictEqual(value.oidc, oidc));
    const username = known?.value.username ?? this.nameIn(claims);
    const groupGrants = this.grantsIn(claims);
    const fieldsOf = (grants: Grant[]): { groupGrants: string } => ({ groupGrants: grants.map(grantText).join(' ') });

    let user = newUser(username, { oidc, groupGrants });
    const origin = { actor: username, token: null, clientAddress: address };
    await this.writer.change({ origin }, { path: userPath(username), target: username }, (node) => {
      const stored = node && (JSON.parse(node.data.toString()) as StoredUser);
      // People can often choose their name at the provider, so a name proves nothing.
      if (stored ? !isDeepStrictEqual(stored.oidc, oidc) : [ADMIN, TOKEN_USER].includes(username)) {
        throw new Error(`another user is named ${username} already`);
      }
      user = { ...(stored ?? user), groupGrants };
      const edit = { data: JSON.stringify(user), after: fieldsOf(groupGrants) };
      if (!stored) return { ...edit, action: 'user.create', summary: 'Created at the first login through OIDC' };
      if (isDeepStrictEqual(stored.groupGrants, groupGrants)) return null;
      const before = fieldsOf(stored.groupGrants);
      return { ...edit, before, action: 'user.change', summary: 'Followed the groups at the OIDC provider' };
    });
    return user;
  }

  private nameIn(claims: Claims): string {
    const { usernameClaim } = this.configured().options;
    const email = claims.email_verified === false ? [] : ['email'];
    const names = usernameClaim ? [usernameClaim] : ['preferred_username', ...email, 'sub'];
    const username = names.map((name) => Username.safeParse(claims[name]).data).find(Boolean);
    if (!username) throw new Error(`no user name of letters, digits and _ . @ + - is in ${names.join(' or ')}`);
    return username;
  }

  private grantsIn(claims: Claims): Grant[] {
    const { groupsClaim = 'groups', groupGrants = {} } = this.configured().options;
    const groups = [claims[groupsClaim]].flat();
    return Object.entries(groupGrants).flatMap(([group, grants]) => (groups.includes(group) ? grants : []));
  }
}

/** In the provider's own words, where it gave any. */
export function reasonOf(error: unknown): string {
  const failure = error as Error & { error?: string; error_description?: string };
  const cause = failure.cause instanceof Error ? ` (${failure.cause.message})` : '';
  return shorten(failure.error_description ?? failure.error ?? failure.message + cause);
}
