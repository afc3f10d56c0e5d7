import { parseTrustedNetworks, startApi, type RunningApi } from '@quorate/api';
import { resolve } from 'node:path';
import { prepareDataDir } from './data-dir';
import { DEFAULTS, VERSION } from './flags';
import { buildDir } from './installation';
import { printLog } from './log';
import { type WebFlags, webOptionsOf } from './web-options';

const MIN_TOKEN_LENGTH = 16;

export interface ManagementOptions extends WebFlags {
  connect: string;
  dataDir: string;
  httpPort: number;
  /** The ensemble was started for this platform alone, so its root is closed to untrusted clients too. */
  ownsEnsemble?: boolean;
  trustedNetworks?: string;
  connectTimeout?: number;
  keyFile?: string;
  database?: string;
  adoptDatabase?: boolean;
}

/** Starts the API and the console on an ensemble. */
export async function startManagement(options: ManagementOptions): Promise<RunningApi> {
  const trustedNetworks = parseTrustedNetworks(options.trustedNetworks ?? DEFAULTS.trustedNetworks);
  return startApi({
    ...options,
    ...(await webOptionsOf(options)),
    adminToken: adminToken(),
    dataDir: await prepareDataDir(options.dataDir),
    keyFile: options.keyFile && resolve(options.keyFile),
    ownsEnsemble: options.ownsEnsemble ?? false,
    trustedNetworks,
    connectTimeoutMs: (options.connectTimeout ?? DEFAULTS.connectTimeout) * 1000,
    assetsDir: buildDir(),
    version: VERSION,
    log: printLog,
  });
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
