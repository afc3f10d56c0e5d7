import { type Client, ClientError, type Credential, hasCode, isConnectionError } from '@quorate/client';
import { appOfCredential, credentialPath, CREDENTIALS_ROOT } from './layout/credentials';
import { nameProblem } from './layout/names';

/** Who a process is to the ensemble. */
export interface Login {
  /** Empty if it is anonymous. */
  readonly auth: readonly Credential[];
  /** The app whose credential it has. */
  readonly app: string | null;
}

export function loginOf({ credential, auth = [] }: { credential?: string; auth?: readonly Credential[] }): Login {
  const text = (credential ?? process.env.QUORATE_CREDENTIAL ?? '').trim();
  if (text === '') return { auth, app: null };
  const app = appOfCredential(text);
  if (app === null || nameProblem(app) !== null) {
    throw new TypeError('Invalid credential (QUORATE_CREDENTIAL): it must be <app>:<password>, as it was issued');
  }
  return { auth: [...auth, { scheme: 'digest', credential: text }], app };
}

/** A wrong password would pass for an anonymous client. An ensemble without the platform has nothing to check by. */
export async function checkLogin(client: Client, { app }: Login): Promise<void> {
  if (app === null || client.server === null) return;
  try {
    await client.getData(credentialPath(app));
  } catch (error) {
    // Secrets that it then cannot read are an error of their own.
    if (isConnectionError(error)) return;
    if (!hasCode(error, 'NoAuth', 'NoNode')) throw error;
    if (error.code === 'NoNode' && (await client.exists(CREDENTIALS_ROOT).catch(() => 'denied')) === null) return;
    const advice = 'It is mistyped, or it was revoked or replaced. Issue one in the console';
    throw new ClientError('AuthFailed', `QUORATE_CREDENTIAL is no current credential of ${app}. ${advice}`);
  }
}
