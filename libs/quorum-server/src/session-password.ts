import type { Session } from '@quorate/tree';
import { timingSafeEqual } from 'node:crypto';

/** The session, if this is its password. */
export function provenBy(password: Buffer, session: Session | undefined): Session | undefined {
  return session?.password.length === password.length && timingSafeEqual(session.password, password)
    ? session
    : undefined;
}
