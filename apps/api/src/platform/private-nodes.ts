import { hasCode, type Client, type ClientErrorCode } from '@quorate/client';
import { PLATFORM_ROOT } from '@quorate/sdk';

// The platform's own znodes, which only its identity may read.

/** Which database the outbox belongs to. */
export const DATABASE_PATH = `${PLATFORM_ROOT}/database`;
export const TRUST_PATH = `${PLATFORM_ROOT}/trusted-networks`;
export const OUTBOX_PATH = `${PLATFORM_ROOT}/outbox`;
/** The parts of audit records that are too large to travel with their change. */
export const STAGED_PATH = `${PLATFORM_ROOT}/staged`;
export const REVISIONS_PATH = `${PLATFORM_ROOT}/revisions`;
export const USERS_PATH = `${PLATFORM_ROOT}/users`;
export const LOGINS_PATH = `${PLATFORM_ROOT}/logins`;
/** Each service's health check. */
export const CHECKS_PATH = `${PLATFORM_ROOT}/checks`;
/** Where the copies of the API elect the one that runs the checks and writes the timeline. */
export const ELECTION_PATH = `${PLATFORM_ROOT}/election`;

export const PRIVATE_FOLDERS = [
  CHECKS_PATH,
  ELECTION_PATH,
  OUTBOX_PATH,
  STAGED_PATH,
  REVISIONS_PATH,
  USERS_PATH,
  LOGINS_PATH,
];

export interface Versioned<Value> {
  value: Value;
  version: number;
}

/** Undefined if there is no such znode. */
export async function readJson<Value>(client: Client, path: string): Promise<Versioned<Value> | undefined> {
  const node = await client.getData(path).catch(ignoring('NoNode'));
  return node && { value: JSON.parse(node.data.toString()) as Value, version: node.stat.version };
}

/** For `catch`: turns the failures with these codes into undefined. */
export function ignoring(...codes: ClientErrorCode[]): (error: unknown) => undefined {
  return (error) => {
    if (hasCode(error, ...codes)) return undefined;
    throw error;
  };
}
