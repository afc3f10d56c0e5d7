import { LOOPBACK_NETWORKS, type RunningApi } from '@quorate/api';
import { VERSION } from './flags';
import { type LogFlags, printLog } from './log';

const ACCESS = {
  loopback: 'not needed: the ensemble listens on loopback only',
  'locked-out': 'on: outside loopback and the trusted networks, a client must show a known credential',
  open: 'OFF, as zoo.cfg says: anyone who reaches the port may connect, and the ACLs and the path policy decide',
  foreign: "as the ensemble's own zoo.cfg says; Apache ZooKeeper has none",
};

export interface EnsembleReport {
  /** Where clients connect. */
  ensemble: string;
  access: keyof typeof ACCESS;
}

/** Says where the platform is, and who gets in. A log is kept and passed on, so the password stays out of it. */
export function reportStart({ logFormat }: LogFlags, api: RunningApi, { ensemble, access }: EnsembleReport): void {
  const { url, admin, database, trustedNetworks } = api;
  if (logFormat === 'json') {
    const facts = { url, passwordFile: admin.passwordFile, ensemble, trustedNetworks, access, database };
    return printLog('info', 'Ready.', { version: VERSION, ...facts });
  }
  const rows = [
    ['Console', url],
    ['User', 'admin'],
    ['Password', describePassword(admin)],
    ['Ensemble', ensemble],
    ['Anonymous', describeTrust(trustedNetworks)],
    ['Lock-out', ACCESS[access]],
    ['Database', database],
  ];
  const table = rows.map(([name, value]) => `  ${name.padEnd(11)}${value}`).join('\n');
  console.log(`\nQuorate ${VERSION}\n\n${table}\n\nReady.`);
}

function describePassword({ password, passwordFile }: RunningApi['admin']): string {
  if (password) return `${password}  (shown once; also in ${passwordFile})`;
  return passwordFile ? `in ${passwordFile}` : 'as before; "quorate reset-admin-password" makes a new one';
}

function describeTrust(networks: readonly string[]): string {
  if (networks.length === 0) return 'clients may not register, discover or read config';
  const from = networks.every((network) => LOOPBACK_NETWORKS.includes(network)) ? 'loopback' : networks.join(', ');
  return `clients on ${from} may register, discover and read config`;
}
