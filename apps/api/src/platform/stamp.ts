import type { Client } from '@quorate/client';
import { PLATFORM_ROOT } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { aclOf } from './acls';
import type { PlatformKey } from './platform-key';
import { ignoring, readJson, type Versioned } from './private-nodes';

/** The version of the layout below the private root. */
const FORMAT = 1;

/** What the private root holds. */
export interface Stamp {
  format: number;
  treeId: string;
  /** The vault's keys, wrapped in the platform key. */
  dataKeys: string;
  /** The fingerprint of the next platform key, from the start of a rotation to its end. */
  rotatingTo?: string;
}

export function newStamp(key: PlatformKey): Stamp {
  return { format: FORMAT, treeId: randomUUID(), dataKeys: key.firstVault.wrap(key.wrapper) };
}

/** Throws, with cause and cure, unless the private root is there and this client's alone. */
export async function readStamp(client: Client, key: PlatformKey, connect: string): Promise<Versioned<Stamp>> {
  await client.sync();
  if ((await client.exists(PLATFORM_ROOT).catch(ignoring('NoAuth'))) === null) {
    throw new Error(`No Quorate platform has been started on the ensemble at ${connect}. Check the address.`);
  }
  const acl = await aclOf(client, PLATFORM_ROOT).catch(ignoring('NoAuth'));
  if (!acl) {
    throw new Error(
      `The ensemble at ${connect} was set up with another platform key than ${key.file}. ` +
        'Give this process a copy of the current key, with --key-file.',
    );
  }
  if (acl.length > 1 || acl[0].scheme !== 'digest') {
    throw new Error(
      `${PLATFORM_ROOT} on ${connect} is open to others, so the platform cannot keep logins there. ` +
        'If it is not the platform’s, delete it; if it is, take the other entries out of its ACL.',
    );
  }
  const stamp = await readJson<Stamp>(client, PLATFORM_ROOT);
  if (stamp?.value.format !== FORMAT) {
    throw new Error(
      `${PLATFORM_ROOT} has format ${stamp?.value.format}, and this Quorate reads format ${FORMAT}. Upgrade it.`,
    );
  }
  return stamp;
}

export function assertNotRotating({ rotatingTo }: Stamp): void {
  if (rotatingTo === undefined) return;
  throw new Error(
    `The platform key is being rotated to the one with the fingerprint ${rotatingTo}. ` +
      'If that was interrupted, run the rotation again, with the same key files.',
  );
}

/** Calls back once this client's key is being replaced, or has been. */
export async function onKeyReplaced(client: Client, listener: () => void): Promise<void> {
  const look = async (): Promise<void> => {
    const stamp = await readJson<Stamp>(client, PLATFORM_ROOT).catch((error: unknown) => {
      ignoring('NoAuth')(error);
      return null;
    });
    if (stamp === null || stamp?.value.rotatingTo !== undefined) listener();
  };
  // Under the lock-out, a key that has lost its access loses its session too, perhaps before it has read why.
  client.onStateChange((state) => state === 'closed' && listener());
  // A read that fails with its connection is followed by another event.
  await client.watch(PLATFORM_ROOT, () => void look().catch(() => undefined));
  await look();
}
