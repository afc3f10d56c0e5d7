import type { Reader } from '@quorate/protocol';
import type { Identities } from '@quorate/tree';
import { createHash } from 'node:crypto';

/** Identities travel with every forwarded write, and an `auth` ACL stores them all. */
const MAX_IDENTITY_BYTES = 8 << 10;

/** The connection's identities after an auth request, or null if that fails. */
export function authenticate(identities: Identities, body: Reader, superDigest: string): Identities | null {
  body.int();
  const scheme = body.string();
  const credentials = body.buffer();
  if (scheme === 'ip') return identities;
  if (scheme !== 'digest' || credentials === null) return null;
  const id = `${credentials.toString().split(':')[0]}:${createHash('sha1').update(credentials).digest('base64')}`;
  const known = (id === superDigest ? identities.with({ scheme: 'super', id: '' }) : identities).with({ scheme, id });
  return known.encoded.length <= MAX_IDENTITY_BYTES ? known : null;
}
