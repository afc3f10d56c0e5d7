import { createHash } from 'node:crypto';
import type { Identity } from '@quorate/protocol';
import { ClientError } from './errors';
import type { Credential } from './options';

function userAndPassword(user: string, password: string): string {
  if (user.includes(':')) throw new ClientError('BadArguments', `The digest user "${user}" cannot hold a colon`);
  return `${user}:${password}`;
}

/** For the `auth` option. */
export function digestCredential(user: string, password: string): Credential {
  return { scheme: 'digest', credential: userAndPassword(user, password) };
}

/** The identity that {@link digestCredential} gives, as an ACL names it. */
export function digestIdentity(user: string, password: string): Identity {
  const hash = createHash('sha1').update(userAndPassword(user, password)).digest('base64');
  return { scheme: 'digest', id: `${user}:${hash}` };
}
