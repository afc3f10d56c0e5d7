import type { ServerOptions } from '@quorate/quorum-server';
import { join, resolve } from 'node:path';
import { DEFAULTS } from './flags';

export interface FileFlags {
  dataDir?: string;
  keyFile?: string;
  zooCfg?: string;
  myId?: number;
}

export interface PlatformFiles {
  dataDir: string;
  keyFile: string;
  /** What its zoo.cfg says, if it has one. */
  zooCfg?: ServerOptions;
}

/** Where `quorate start` keeps what, given these flags. */
export async function findPlatformFiles(flags: FileFlags): Promise<PlatformFiles> {
  if (flags.zooCfg === undefined && flags.myId !== undefined) {
    throw new Error('--my-id names a member of a zoo.cfg. Give that file with --zoo-cfg.');
  }
  const zooCfg =
    flags.zooCfg === undefined
      ? undefined
      : await (await import('./zoo-cfg')).readMemberOptions(flags.zooCfg, flags.myId);
  const dataDir = resolve(flags.dataDir ?? zooCfg?.dataDir ?? DEFAULTS.dataDir);
  return { dataDir, keyFile: resolve(flags.keyFile ?? join(dataDir, 'platform.key')), zooCfg };
}
