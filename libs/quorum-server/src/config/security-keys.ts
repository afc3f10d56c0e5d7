import type { TlsOptions } from '@quorate/host';
import { extname } from 'node:path';
import { parseJaasUsers } from './jaas';
import type { ServerOptions } from './options';
import { type Properties, readBytes, readText } from './properties';
import type { Store } from './tls-stores';

const KNOWN_PROVIDERS = /\.(SASL|X509|Digest|IP)AuthenticationProvider$/;
const TYPES_BY_EXTENSION: Record<string, string> = { '.pem': 'PEM', '.p12': 'PKCS12', '.pfx': 'PKCS12', '.jks': 'JKS' };

async function takeStore(properties: Properties, key: string): Promise<Store | undefined> {
  const path = properties.file(`${key}.location`);
  if (path === undefined) return undefined;
  const type = properties.text(`${key}.type`)?.toUpperCase() ?? TYPES_BY_EXTENSION[extname(path).toLowerCase()];
  if (type !== 'PEM' && type !== 'PKCS12') {
    const cure = 'Convert it with keytool -importkeystore -deststoretype pkcs12, or set its type to PEM or PKCS12.';
    throw properties.error(
      `${key} is ${type ? `a ${type} store, which is not supported` : 'of an unknown type'}. ${cure}`,
    );
  }
  const passwordPath = properties.file(`${key}.passwordPath`);
  const password =
    passwordPath === undefined
      ? properties.text(`${key}.password`)
      : (await readText(passwordPath, `Correct ${key}.passwordPath.`)).replace(/\r?\n$/, '');
  return { path, bytes: await readBytes(path, `Correct ${key}.location.`), isPem: type === 'PEM', password };
}

/** `prefix` is `ssl` for clients, and `ssl.quorum` for peers. */
async function takeTls(properties: Properties, prefix: string): Promise<TlsOptions> {
  const keys = await takeStore(properties, `${prefix}.keyStore`);
  const trusted = await takeStore(properties, `${prefix}.trustStore`);
  const clientAuth = properties.text(`${prefix}.clientAuth`)?.toLowerCase() ?? 'need';
  if (clientAuth !== 'need' && clientAuth !== 'want' && clientAuth !== 'none') {
    throw properties.badValue(`${prefix}.clientAuth`, clientAuth, 'need, want or none');
  }
  if (keys === undefined) throw properties.error(`TLS needs ${prefix}.keyStore.location. Add it.`);
  // The system's authorities would let in anybody who has a public certificate.
  if (trusted === undefined && (clientAuth !== 'none' || prefix !== 'ssl')) {
    throw properties.error(`Checking certificates needs ${prefix}.trustStore.location. Add it.`);
  }
  const protocols = properties.list(`${prefix}.enabledProtocols`) ?? properties.list(`${prefix}.protocol`) ?? [];
  const { describeTlsProblem, certificatesOf } = await import('./tls-stores');
  const tls: TlsOptions = {
    ...(keys.isPem ? { key: keys.bytes, cert: keys.bytes } : { pfx: keys.bytes }),
    passphrase: keys.password,
    ca: trusted && (await certificatesOf(trusted)),
    minVersion: protocols.join() === 'TLSv1.3' ? 'TLSv1.3' : 'TLSv1.2',
    clientAuth,
    verifyHostname: properties.flag(`${prefix}.hostnameVerification`) ?? true,
  };
  const problem = describeTlsProblem(tls);
  if (problem === undefined) return tls;
  throw properties.error(`${keys.path} gives no key and certificate (${problem}). Check it and its password.`);
}

async function takeSaslUsers(properties: Properties): Promise<ServerOptions['saslUsers']> {
  const providers = properties.keys('authProvider.').map((key) => [key, properties.text(key) ?? ''] as const);
  const [unknown] = providers.find(([, name]) => name !== '' && !KNOWN_PROVIDERS.test(name)) ?? [];
  if (unknown !== undefined)
    throw properties.error(`${unknown} is a Java class that this server does not have. Remove it.`);
  const path = properties.file('java.security.auth.login.config');
  if (path === undefined) return providers.some(([, name]) => name.includes('.SASL')) ? {} : undefined;
  const text = await readText(path, 'Correct java.security.auth.login.config.');
  return parseJaasUsers(path, text, properties.text('sasl.serverconfig') ?? 'Server');
}

function takeRequiredSchemes(properties: Properties): string[] {
  const enforced = properties.flag('enforce.auth.enabled') === true;
  const schemes = enforced ? (properties.list('enforce.auth.schemes') ?? []) : [];
  if (enforced && schemes.length === 0)
    throw properties.error('enforce.auth.schemes is missing. List the schemes there.');
  return properties.flag('sessionRequireClientSASLAuth') === true ? ['sasl'] : schemes;
}

/** Ignoring these would let in logins that were turned off, or lock out everybody whom a digest ACL names. */
function checkDigestKeys(properties: Properties): void {
  const algorithm = properties.text('DigestAuthenticationProvider.digestAlg') ?? 'SHA1';
  if (!/^SHA-?1$/i.test(algorithm)) {
    throw properties.error(`digestAlg is ${algorithm}, which is not supported. Digest logins are hashed with SHA1.`);
  }
  if (properties.flag('DigestAuthenticationProvider.enabled') === false) {
    throw properties.error('Digest logins cannot be turned off. Remove DigestAuthenticationProvider.enabled.');
  }
}

function takeKnownDigests(properties: Properties): ServerOptions['knownIdentities'] {
  return properties.list('knownDigests')?.map((id) => {
    if (/^[^:]+:[A-Za-z\d+/]{27}=$/.test(id)) return { scheme: 'digest', id };
    // The value is not quoted, since it may be a password.
    throw properties.error('knownDigests takes user:hash, as in a digest ACL, and not a password.');
  });
}

/** The zoo.cfg keys of authentication and TLS. */
export async function takeSecurity(properties: Properties): Promise<Partial<ServerOptions>> {
  checkDigestKeys(properties);
  const secureClientPort = properties.port('secureClientPort');
  const superIdentities = Object.entries({
    digest: 'DigestAuthenticationProvider.superDigest',
    sasl: 'superUser',
    x509: 'X509AuthenticationProvider.superUser',
  }).flatMap(([scheme, key]) => {
    const id = properties.text(key);
    return id === undefined ? [] : { scheme, id };
  });
  return {
    superIdentities,
    saslUsers: await takeSaslUsers(properties),
    requiredAuthSchemes: takeRequiredSchemes(properties),
    lockOut: properties.flag('lockOut'),
    knownIdentities: takeKnownDigests(properties),
    secureClientPort,
    secureClientPortAddress: properties.text('secureClientPortAddress') ?? '',
    clientTls: secureClientPort === undefined ? undefined : await takeTls(properties, 'ssl'),
    peerTls: properties.flag('sslQuorum') === true ? await takeTls(properties, 'ssl.quorum') : undefined,
  };
}
