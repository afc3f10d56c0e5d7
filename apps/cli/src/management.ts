import { type ApiOptions, parseTrustedNetworks, startApi, type RunningApi } from '@quorate/api';
import { setTimeout as pause } from 'node:timers/promises';
import { DEFAULTS, VERSION } from './flags';
import { buildDir } from './installation';
import { printLog } from './log';
import { type WebFlags, webOptionsOf } from './web-options';

const MIN_TOKEN_LENGTH = 16;
const [FIRST_RETRY_MS, LONGEST_RETRY_MS] = [250, 5000];

export interface ManagementOptions extends WebFlags {
  dataDir: string;
  httpPort: number;
  /** The ensemble was started for this platform alone, so its root is closed to untrusted clients too. */
  ownsEnsemble: boolean;
  trustedNetworks?: string;
  connectTimeout?: number;
  keyFile?: string;
  database?: string;
  adoptDatabase?: boolean;
}

/** Checks the flags, and reads the files that they name. */
export async function apiOptionsOf(options: ManagementOptions): Promise<Omit<ApiOptions, 'connect'>> {
  return {
    ...options,
    ...(await webOptionsOf(options)),
    adminToken: adminToken(),
    trustedNetworks: parseTrustedNetworks(options.trustedNetworks ?? DEFAULTS.trustedNetworks),
    connectTimeoutMs: (options.connectTimeout ?? DEFAULTS.connectTimeout) * 1000,
    assetsDir: buildDir(),
    version: VERSION,
    log: printLog,
  };
}

/**
 * For the API beside a member of an ensemble. If a database that is down ended the process, it would take the quorum
 * with it, and services would lose what needs no database.
 */
export async function keepStartingApi(options: ApiOptions): Promise<RunningApi> {
  let reported: string | undefined;
  for (let pauseMs = FIRST_RETRY_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_RETRY_MS)) {
    try {
      return await startApi(options);
    } catch (error) {
      const { message } = error as Error;
      if (message !== reported) printLog('error', `The member serves, but its API cannot start yet. ${message}`);
      reported = message;
      await pause(pauseMs);
    }
  }
}

/** A variable only: a flag would show the token to everyone who lists processes. */
function adminToken(): string | undefined {
  const token = process.env.QUORATE_ADMIN_TOKEN?.trim();
  if (!token) return undefined;
  if (/[^\x21-\x7e]/.test(token)) {
    throw new Error('QUORATE_ADMIN_TOKEN must be ASCII without spaces. Make one with: openssl rand -hex 24');
  }
  if (token.length < MIN_TOKEN_LENGTH) {
    printLog('warn', 'QUORATE_ADMIN_TOKEN is short enough to guess. Make a better one with: openssl rand -hex 24');
  }
  return token;
}
