import { hasCode, type Client, type ClientErrorCode } from '@quorate/client';
import { PLATFORM_ROOT } from '@quorate/sdk';

// The platform's own znodes, which only its identity may read.

/** Which database the outbox belongs to. */
export const DATABASE_PATH = `${PLATFORM_ROOT}/database`;
/** Who gets in on the ZooKeeper port. */
export const ACCESS_PATH = `${PLATFORM_ROOT}/access`;
/** The version of those rules that the ACLs follow. */
export const APPLIED_PATH = `${PLATFORM_ROOT}/access-applied`;
export const UPKEEP_LOCK_PATH = `${PLATFORM_ROOT}/access-lock`;
export const OUTBOX_PATH = `${PLATFORM_ROOT}/outbox`;
/** The parts of audit records that are too large to travel with their change. */
export const STAGED_PATH = `${PLATFORM_ROOT}/staged`;
export const REVISIONS_PATH = `${PLATFORM_ROOT}/revisions`;
export const SCHEMAS_PATH = `${PLATFORM_ROOT}/schemas`;
export const PROPOSALS_PATH = `${PLATFORM_ROOT}/proposals`;
export const WEBHOOKS_PATH = `${PLATFORM_ROOT}/webhooks`;
/** For each webhook, the calls that are due. */
export const DELIVERIES_PATH = `${PLATFORM_ROOT}/deliveries`;
export const USERS_PATH = `${PLATFORM_ROOT}/users`;
export const LOGINS_PATH = `${PLATFORM_ROOT}/logins`;
export const TOKENS_PATH = `${PLATFORM_ROOT}/tokens`;
/** A folder for each author, named by `escapeName`. */
export const DRAFTS_PATH = `${PLATFORM_ROOT}/drafts`;
/** Each service's health check. */
export const CHECKS_PATH = `${PLATFORM_ROOT}/checks`;
/** Where the copies of the API elect the one that runs the checks and writes the timeline. */
export const ELECTION_PATH = `${PLATFORM_ROOT}/election`;

export const PRIVATE_FOLDERS = [
  CHECKS_PATH,
  DRAFTS_PATH,
  ELECTION_PATH,
  OUTBOX_PATH,
  STAGED_PATH,
  REVISIONS_PATH,
  SCHEMAS_PATH,
  PROPOSALS_PATH,
  WEBHOOKS_PATH,
  DELIVERIES_PATH,
  USERS_PATH,
  LOGINS_PATH,
  TOKENS_PATH,
  UPKEEP_LOCK_PATH,
];

export function isWithin(path: string, root: string): boolean {
  return path === root || path.startsWith(`${root}/`);
}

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
