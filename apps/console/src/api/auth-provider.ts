import type { Credentials, Identity } from '@quorate/contract';
import type { AuthProvider } from 'react-admin';
import { apiUrl, get, hasCode, post } from './http';

/** The login itself is a cookie that scripts cannot read. This only spares each page a request. */
let known: Promise<Identity> | undefined;

function identity(): Promise<Identity> {
  known ??= get<Identity>(apiUrl('/auth/me')).catch((error: unknown) => {
    if (!hasCode(error, 'unauthenticated')) known = undefined;
    throw error;
  });
  return known;
}

/** A user's roles may change while they are signed in. */
export function readIdentity(isFirstRead: boolean): Promise<Identity> {
  return isFirstRead ? identity() : get<Identity>(apiUrl('/auth/me'));
}

/** Only the API's own word ends a login. An outage must not. */
function rejectIfSignedOut(error: unknown): Promise<void> {
  if (!hasCode(error, 'unauthenticated')) return Promise.resolve();
  known = Promise.reject(error as Error);
  return known.then(() => undefined);
}

export const authProvider = {
  async login(credentials: Credentials) {
    known = Promise.resolve(await post<Identity>(apiUrl('/auth/login'), credentials));
  },
  /** react-admin also calls this for a visitor who was never signed in. */
  async logout() {
    try {
      await identity();
      await post(apiUrl('/auth/logout'));
      known = undefined;
    } catch (error) {
      if (!hasCode(error, 'unauthenticated')) throw error;
    }
  },
  checkAuth: () => identity().then(() => undefined, rejectIfSignedOut),
  checkError: rejectIfSignedOut,
  getIdentity: async () => ({ id: (await identity()).username }),
} satisfies AuthProvider;
