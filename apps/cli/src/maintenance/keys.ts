import { PlatformKey, rotateKey } from '@quorate/api';
import { nodeDisk } from '@quorate/host';
import { existsSync } from 'node:fs';
import { readFile, realpath, rename, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { ExitCode, Failure, print, reporting } from '../outcome';
import { findPlatformFiles } from '../platform-files';
import { table } from '../terminal';
import { onPlatform, type PlatformFlags, requireKey, requireOwner } from './platform';

export interface CreateFlags extends PlatformFlags {
  ifMissing?: boolean;
}

export interface RotateFlags extends PlatformFlags {
  newKeyFile?: string;
}

function readKey(keyFile: string): Promise<PlatformKey> {
  requireKey(keyFile);
  return PlatformKey.read(keyFile);
}

export function create(flags: CreateFlags): Promise<void> {
  return reporting(flags, async () => {
    const { keyFile } = await findPlatformFiles(flags);
    const created = !existsSync(keyFile);
    if (!created && !flags.ifMissing) {
      throw new Failure(ExitCode.Conflict, 'KeyExists', `${keyFile} exists. "quorate key rotate" replaces a key.`);
    }
    const { fingerprint } = await PlatformKey.load(keyFile);
    print(flags, { keyFile, fingerprint, created }, [
      created
        ? `Wrote the key ${fingerprint} to ${keyFile}. Give each member a copy, and keep one elsewhere.`
        : `${keyFile} holds the key ${fingerprint}.`,
    ]);
  });
}

export function show(flags: PlatformFlags): Promise<void> {
  return reporting(flags, async () => {
    const { keyFile } = await findPlatformFiles(flags);
    const { fingerprint, identity } = await readKey(keyFile);
    const rows = { File: keyFile, Fingerprint: fingerprint, Identity: identity.id };
    print(flags, { keyFile, fingerprint, identity: identity.id }, table(Object.entries(rows)));
  });
}

/** Safe to repeat. It never replaces another file, which may be the only copy of an earlier key. */
async function copyKey(keyFile: string, target: string): Promise<void> {
  const bytes = await readFile(keyFile);
  if (!existsSync(target)) await writeFile(target, bytes, { flag: 'wx', mode: 0o600, flush: true });
  if (!bytes.equals(await readFile(target))) {
    throw new Failure(ExitCode.Conflict, 'FileExists', `${target} holds something else. Choose a new name.`);
  }
  await nodeDisk.syncDirectory(dirname(target));
}

export function backUp(path: string, flags: PlatformFlags): Promise<void> {
  return reporting(flags, async () => {
    const [{ keyFile }, file] = [await findPlatformFiles(flags), resolve(path)];
    const { fingerprint } = await readKey(keyFile);
    if (file === keyFile) throw new Error(`${file} is the key itself. Name another file.`);
    await copyKey(keyFile, file);
    print(flags, { file, fingerprint }, [`Copied the key ${fingerprint} to ${file}. Keep it apart from the backups.`]);
  });
}

export function rotate(flags: RotateFlags): Promise<void> {
  return reporting(flags, () =>
    onPlatform(flags, async (platform) => {
      const keyFile = await realpath(platform.keyFile);
      const former = (await readKey(keyFile)).fingerprint;
      if (flags.newKeyFile !== undefined) {
        const newKeyFile = resolve(flags.newKeyFile);
        const { fingerprint } = await readKey(newKeyFile);
        if (fingerprint === former) throw new Error(`${newKeyFile} holds the present key. Give a new one.`);
        await rotateKey({ ...platform, newKeyFile });
        return print(flags, { fingerprint, former }, [
          `The platform now uses the key ${fingerprint}. Each API serves again once its key file holds that key.`,
        ]);
      }

      // Both keys are on disk before the ensemble hears of the new one. After a crash, a second run finds them there.
      const [newKeyFile, formerKeyFile] = [`${keyFile}.new`, `${keyFile}.${former}`];
      requireOwner(dirname(keyFile));
      await copyKey(keyFile, formerKeyFile);
      const { fingerprint } = await PlatformKey.load(newKeyFile);
      await rotateKey({ ...platform, newKeyFile }).catch((error: Error) => {
        error.message += ` Keep ${newKeyFile}, and run this command again to finish.`;
        throw error;
      });
      await rename(newKeyFile, keyFile);
      await nodeDisk.syncDirectory(dirname(keyFile));
      print(flags, { fingerprint, former, keyFile, formerKeyFile }, [
        `The platform now uses the key ${fingerprint}, in ${keyFile}. Back it up.`,
        'An API on another machine serves again once you have copied this file over its own.',
        `Backups from before need the former key, which is in ${formerKeyFile}. Move it off this machine.`,
      ]);
    }),
  );
}
