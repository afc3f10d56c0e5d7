// How browsers reach the console, and how they log in.
import { type ApiOptions, parseGroupGrants, parseTrustedNetworks } from '@quorate/api';
import { isLoopback } from './addresses';
import { DEFAULTS } from './flags';
import { printLog } from './log';
import { readCertificateAndKey } from './pem';

export interface WebFlags {
  httpHost?: string;
  httpsCert?: string;
  httpsKey?: string;
  publicUrl?: string;
  trustedProxies?: string;
  oidcIssuer?: string;
  oidcClientId?: string;
  oidcClientSecret?: string;
  oidcLabel?: string;
  oidcScopes?: string;
  oidcUsernameClaim?: string;
  oidcGroupsClaim?: string;
  oidcGroupGrants?: string;
}

type WebOptions = Pick<ApiOptions, 'httpHost' | 'https' | 'publicUrl' | 'oidc'> & {
  trustedProxies: string[] | undefined;
};

export async function webOptionsOf(flags: WebFlags): Promise<WebOptions> {
  const { httpHost = DEFAULTS.httpHost, httpsCert, httpsKey, publicUrl, trustedProxies } = flags;
  if (httpsCert === undefined && httpsKey !== undefined) throw new Error('--https-key needs --https-cert.');
  const https = httpsCert === undefined ? undefined : await readCertificateAndKey(httpsCert, httpsKey ?? httpsCert);
  if (https === undefined && !isLoopback(httpHost) && !publicUrl?.startsWith('https:')) {
    printLog(
      'warn',
      'Passwords and tokens reach the API over the network unencrypted. Give --https-cert, or put a TLS proxy in ' +
        'front and name it in --public-url.',
    );
  }
  return {
    httpHost,
    https,
    publicUrl,
    trustedProxies: trustedProxies === undefined ? undefined : parseTrustedNetworks(trustedProxies),
    oidc: oidcOptionsOf(flags),
  };
}

function oidcOptionsOf(flags: WebFlags): ApiOptions['oidc'] {
  if (!Object.keys(flags).some((name) => name.startsWith('oidc'))) return undefined;
  const { oidcIssuer: issuer, oidcClientId: clientId, oidcGroupGrants, publicUrl } = flags;
  if (issuer === undefined || clientId === undefined || publicUrl === undefined) {
    throw new Error('Login through OpenID Connect needs all of --oidc-issuer, --oidc-client-id and --public-url.');
  }
  return {
    issuer,
    clientId,
    clientSecret: flags.oidcClientSecret,
    label: flags.oidcLabel,
    scopes: flags.oidcScopes,
    usernameClaim: flags.oidcUsernameClaim,
    groupsClaim: flags.oidcGroupsClaim,
    groupGrants: oidcGroupGrants === undefined ? undefined : parseGroupGrants(oidcGroupGrants),
  };
}
