import { LOOPBACK_NETWORKS, parseTrustedNetworks, startApi, type RunningApi } from '@quorate/api';
import { resolve } from 'node:path';
import { prepareDataDir } from './data-dir';
import { DEFAULTS, VERSION } from './flags';
import { buildDir } from './installation';
import { printLog } from './print-log';

const MIN_TOKEN_LENGTH = 16;

export interface ManagementOptions {
  connect: string;
  dataDir: string;
  httpPort: number;
  /** The ensemble was started for this platform alone, so its root is closed to untrusted clients too. */
  ownsEnsemble?: boolean;
  httpHost?: string;
  trustedNetworks?: string;
  connectTimeout?: number;
  keyFile?: string;
  database?: string;
  adoptDatabase?: boolean;
  resetAdminPassword?: boolean;
}

/** Starts the API and the console on an ensemble, and prints where they are and how to get in. */
export async function startManagement(options: ManagementOptions): Promise<RunningApi> {
  const trustedNetworks = parseTrustedNetworks(options.trustedNetworks ?? DEFAULTS.trustedNetworks);
  const api = await startApi({
    ...options,
    adminToken: adminToken(),
    dataDir: await prepareDataDir(options.dataDir),
    keyFile: options.keyFile && resolve(options.keyFile),
    ownsEnsemble: options.ownsEnsemble ?? false,
    httpHost: options.httpHost ?? DEFAULTS.httpHost,
    trustedNetworks,
    connectTimeoutMs: (options.connectTimeout ?? DEFAULTS.connectTimeout) * 1000,
    assetsDir: buildDir(),
    version: VERSION,
    log: printLog,
  });

  const { password, passwordFile } = api.admin;
  const rows = [
    ['Console', api.url],
    ['User', 'admin'],
    password
      ? ['Password', `${password}  (shown once; also in ${passwordFile})`]
      : ['Password', passwordFile ? `in ${passwordFile}` : 'as before; --reset-admin-password makes a new one'],
    ['Ensemble', options.connect],
    ['Anonymous', describeTrust(api.trustedNetworks)],
    ['Database', api.database],
  ];
  const table = rows.map(([name, value]) => `  ${name.padEnd(11)}${value}`).join('\n');
  console.log(`\nQuorate ${VERSION}\n\n${table}\n\nReady.`);
  return api;
}

function describeTrust(networks: readonly string[]): string {
  if (networks.length === 0) return 'clients may not register, discover or read config';
  const from = networks.every((network) => LOOPBACK_NETWORKS.includes(network)) ? 'loopback' : networks.join(', ');
  return `clients on ${from} may register, discover and read config`;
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
