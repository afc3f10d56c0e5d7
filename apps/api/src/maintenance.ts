import { connect, type Client } from '@quorate/client';
import { AuditedWriter } from './audit/audited-writer';
import { Outbox } from './audit/outbox';
import { keyFileOf, type ApiOptions } from './options';
import { Acls } from './platform/acls';
import { loadRules } from './platform/acl-upkeep';
import { EnsembleLink } from './platform/ensemble-link';
import { moveToKey } from './platform/key-rotation';
import { PlatformKey } from './platform/platform-key';
import { assertNotRotating, readStamp } from './platform/stamp';
import { replaceAdminPassword } from './users/admin-account';

/** These tasks need a running ensemble and the platform key, but no API and no database. None creates a key. */
export type Maintenance = Pick<ApiOptions, 'connect' | 'dataDir' | 'keyFile' | 'connectTimeoutMs' | 'log'>;

/** Gives `admin` a new password, enables it, and ends its logins. */
export async function resetAdminPassword(options: Maintenance): Promise<{ password: string; passwordFile: string }> {
  const key = await PlatformKey.read(keyFileOf(options));
  return withClient(options, [key], async (client) => {
    assertNotRotating((await readStamp(client, key, options.connect)).value);
    const [link, acls] = [new EnsembleLink(client), new Acls(key.identity)];
    await loadRules(client, acls);
    return replaceAdminPassword(new AuditedWriter(link, acls, new Outbox(link, acls)), options.dataDir);
  });
}

/**
 * Moves the platform to the key in `newKeyFile`, and writes no file. Safe to repeat, after a crash or a success. Running
 * copies of the API pause when it begins, and go on once their key file holds the new key.
 */
export async function rotateKey(options: Maintenance & { newKeyFile: string }): Promise<{ fingerprint: string }> {
  const [old, next] = await Promise.all([PlatformKey.read(keyFileOf(options)), PlatformKey.read(options.newKeyFile)]);
  await withClient(options, [old, next], (client) =>
    new EnsembleLink(client).run(() => moveToKey(client, old, next, options.connect)),
  );
  return { fingerprint: next.fingerprint };
}

async function withClient<Result>(
  options: Maintenance,
  keys: PlatformKey[],
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const auth = keys.map(({ credential }) => credential);
  const client = await connect(options.connect, { auth, connectTimeoutMs: options.connectTimeoutMs });
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}
