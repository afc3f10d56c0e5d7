import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { describe } from './outcome';

async function readPem<Parsed>(path: string, kind: string, parse: (pem: string) => Parsed): Promise<[string, Parsed]> {
  const bytes = await readFile(path).catch((error: Error) => {
    throw new Error(describe(Object.assign(error, { path })));
  });
  const pem = new TextDecoder().decode(bytes);
  try {
    return [pem, parse(pem)];
  } catch (cause) {
    throw new Error(`${path} holds no ${kind} in PEM form, as plain text from "-----BEGIN" on.`, { cause });
  }
}

export function readCertificate(path: string): Promise<[string, X509Certificate]> {
  return readPem(path, 'certificate', (pem) => new X509Certificate(pem));
}

export async function readCertificateAndKey(certPath: string, keyPath: string): Promise<{ cert: string; key: string }> {
  const [cert, certificate] = await readCertificate(certPath);
  const [key, privateKey] = await readPem(keyPath, 'unencrypted private key', (pem) =>
    // Without a passphrase, OpenSSL would ask for one at the terminal.
    createPrivateKey({ key: pem, passphrase: '' }),
  );
  if (!certificate.checkPrivateKey(privateKey)) {
    throw new Error(`The key in ${keyPath} is not that of the first certificate in ${certPath}.`);
  }
  return { cert, key };
}
