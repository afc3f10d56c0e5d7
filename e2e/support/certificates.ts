import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** Writes `name.crt` and `name.key`: a certificate for 127.0.0.1 that is its own authority. */
export function selfSigned(directory: string, name: string): { cert: string; key: string } {
  const [cert, key] = ['crt', 'key'].map((extension) => join(directory, `${name}.${extension}`));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-subj', `/CN=${name}`, '-out', cert, '-keyout', key], {
    stdio: 'pipe',
  });
  return { cert, key };
}
