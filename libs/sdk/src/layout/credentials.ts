import { digestIdentity, type Identity } from '@quorate/client';
import { PLATFORM_ROOT } from './names';

/**
 * The digest scheme takes any password, so a client cannot tell from its login whether it holds a real credential.
 * For each app that has one, the platform keeps a znode here that only that app's current credentials may read.
 */
export const CREDENTIALS_ROOT = `${PLATFORM_ROOT}/credentials`;

export function credentialPath(app: string): string {
  return `${CREDENTIALS_ROOT}/${app}`;
}

/** A digest user cannot hold a colon. An app's name cannot hold a comma, which therefore stands for one. */
const userOf = (app: string): string => app.replaceAll(':', ',');

/** The text for QUORATE_CREDENTIAL, which is also a stock client's digest login, and the identity that it proves. */
export function appCredential(app: string, password: string): { text: string; identity: Identity } {
  return { text: `${userOf(app)}:${password}`, identity: digestIdentity(userOf(app), password) };
}

/** Null if the text is not `<app>:<password>`. */
export function appOfCredential(text: string): string | null {
  return /^([^:]+):./s.exec(text)?.[1].replaceAll(',', ':') ?? null;
}
