import { API_ROOT } from '@quorate/contract';
import * as oidc from 'openid-client';
import { isSameSecret } from './passwords';
import type { OidcOptions } from '../options';

const TIMEOUT_SECONDS = 10;
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export type Claims = Record<string, unknown> & { iss: string; sub: string };

/** The authorization code flow, with PKCE, state and nonce. */
export class OidcProvider {
  private readonly issuer: URL;
  private readonly redirectUri: string;
  /** Asked for at the first login, so that a provider that is down holds up no start. */
  private configuration: oidc.Configuration | undefined;

  constructor(
    readonly options: OidcOptions,
    publicUrl: string | undefined,
  ) {
    if (!publicUrl) throw new Error('OIDC needs --public-url, the address at which browsers reach the console.');
    const issuer = URL.canParse(options.issuer) ? new URL(options.issuer) : undefined;
    if (issuer?.protocol !== 'https:' && !(issuer?.protocol === 'http:' && LOOPBACK.test(issuer.hostname))) {
      throw new Error(`The OIDC issuer must be an https:// URL, and "${options.issuer}" is none.`);
    }
    this.issuer = issuer;
    this.redirectUri = new URL(`${API_ROOT}/auth/oidc/callback`, publicUrl).href;
  }

  /** Where to send the browser, and the secret that it must bring back. Any copy of the API can finish from that. */
  async begin(): Promise<{ url: string; secret: string }> {
    const [state, nonce, verifier] = [oidc.randomState(), oidc.randomNonce(), oidc.randomPKCECodeVerifier()];
    const url = oidc.buildAuthorizationUrl(await this.discover(), {
      redirect_uri: this.redirectUri,
      scope: [...new Set(['openid', ...(this.options.scopes ?? 'profile email').split(/[\s,]+/)])].join(' '),
      code_challenge: await oidc.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
      state,
      nonce,
    });
    return { url: url.href, secret: [state, nonce, verifier].join('.') };
  }

  /** `requestUrl` is what the provider sent the browser back to. */
  async finish(requestUrl: string, secret: string | undefined): Promise<Claims> {
    const current = new URL(this.redirectUri);
    current.search = new URL(requestUrl, current).search;
    const [expectedState, expectedNonce, pkceCodeVerifier] = secret?.split('.') ?? [];
    if (!pkceCodeVerifier || !isSameSecret(current.searchParams.get('state') ?? '', expectedState)) {
      throw new Error(`it took too long, or was not begun in this browser at ${current.origin}`);
    }
    const configuration = await this.discover();
    const checks = { expectedState, expectedNonce, pkceCodeVerifier };
    const tokens = await oidc.authorizationCodeGrant(configuration, current, checks);
    const claims = tokens.claims();
    if (!claims) throw new Error('the provider sent no ID token');
    // Many providers keep the name and the groups out of the ID token.
    const hasMore = configuration.serverMetadata().userinfo_endpoint !== undefined;
    return { ...(hasMore && (await oidc.fetchUserInfo(configuration, tokens.access_token, claims.sub))), ...claims };
  }

  private async discover(): Promise<oidc.Configuration> {
    const { clientId, clientSecret } = this.options;
    return (this.configuration ??= await oidc.discovery(
      this.issuer,
      clientId,
      undefined,
      // The one method that every provider must support, and the default of a client's registration.
      clientSecret ? oidc.ClientSecretBasic(clientSecret) : oidc.None(),
      { timeout: TIMEOUT_SECONDS, execute: this.issuer.protocol === 'http:' ? [oidc.allowInsecureRequests] : [] },
    ));
  }
}
