import { readZooCfg } from '@quorate/quorum-server';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { localAddressOf } from '../addresses';

/** Where a member keeps its data, and what else its zoo.cfg tells. */
export interface Place {
  readonly dataDir: string;
  readonly dataLogDir?: string;
  /** Unknown without a zoo.cfg. */
  readonly memberCount?: number;
  readonly clientAddress?: string;
  /** The command that starts it. */
  readonly start: string;
  /** It belongs to `quorate start`, whose key and audit log lie beside the tree. */
  readonly hasPlatform?: boolean;
}

export function platformPlace(directory: string): Place {
  const start = `quorate start --data-dir ${directory}`;
  return { dataDir: join(directory, 'tree'), dataLogDir: directory, memberCount: 1, start, hasPlatform: true };
}

/** Takes a zoo.cfg, a dataDir, the version-2 in one, or the directory of `quorate start`. */
export async function findPlace(path: string, myId?: number): Promise<Place> {
  if (statSync(path).isDirectory()) {
    const has = (name: string): boolean => existsSync(join(path, name));
    // With a zoo.cfg, the key lies beside the member's own folder.
    if (has('tree/quorate') || (has('platform.key') && !has('quorate'))) return platformPlace(path);
    const dataDir = dataDirOf(path);
    return { dataDir, start: `quorate server ZOO_CFG, with dataDir=${resolve(dataDir)}` };
  }
  const { dataDir, dataLogDir, members, clientPort, secureClientPort, clientPortAddress } = (
    await readZooCfg(path, { myId })
  ).options;
  const port = clientPort ?? secureClientPort;
  const clientAddress = port ? localAddressOf(clientPortAddress, port) : undefined;
  return { dataDir, dataLogDir, memberCount: members?.length || 1, clientAddress, start: `quorate server ${path}` };
}

export function dataDirOf(directory: string): string {
  return ['version-2', 'quorate'].includes(basename(directory)) && holdsLogsOrSnapshots(directory)
    ? dirname(directory)
    : directory;
}

function holdsLogsOrSnapshots(directory: string): boolean {
  return existsSync(directory) && readdirSync(directory).some((name) => /^(log|snapshot)\./.test(name));
}
