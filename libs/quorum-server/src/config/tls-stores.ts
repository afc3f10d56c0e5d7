import type { TlsOptions } from '@quorate/host';
import { X509Certificate } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import type { SafeContents } from 'pkijs';
import { StartupError } from '../startup-error';

export interface Store {
  readonly path: string;
  readonly bytes: Buffer;
  readonly isPem: boolean;
  readonly password: string | undefined;
}

export function describeTlsProblem(tls: TlsOptions): string | undefined {
  try {
    createSecureContext(tls);
    return undefined;
  } catch (error) {
    const { reason, message } = error as Error & { reason?: string };
    return reason ?? message;
  }
}

/** As PEM. Node reads a PKCS12 file only if it holds a key, which a trust store does not. */
export async function certificatesOf({ path, bytes, isPem, password }: Store): Promise<string> {
  const pem = isPem ? bytes.toString() : await convertPkcs12(bytes, password ?? '').catch(() => '');
  if (pem.includes('-----BEGIN CERTIFICATE-----')) return pem;
  throw new StartupError(`${path} gives no certificate to trust. Check it, its type and its password.`);
}

async function convertPkcs12(bytes: Buffer, passwordText: string): Promise<string> {
  const { CertBag, Certificate, PFX } = await import('pkijs');
  const password = new TextEncoder().encode(passwordText).buffer;
  const store = PFX.fromBER(new Uint8Array(bytes));
  await store.parseInternalValues({ password, checkIntegrity: store.macData !== undefined });
  const safe = store.parsedValue!.authenticatedSafe!;
  await safe.parseInternalValues({ safeContents: safe.safeContents.map(() => ({ password })) });
  const { safeContents } = safe.parsedValue as { safeContents: { value: SafeContents }[] };
  return safeContents
    .flatMap(({ value }) => value.safeBags)
    .map(({ bagValue }): unknown => bagValue instanceof CertBag && bagValue.parsedValue)
    .filter((content) => content instanceof Certificate)
    .map((certificate) => new X509Certificate(Buffer.from(certificate.toSchema().toBER())).toString())
    .join('');
}
