import { childPath, hasCode, Permission, type Client } from '@quorate/client';
import { CONFIG_ROOT, PLATFORM_ROOT, SECRETS_ROOT, SERVICES_ROOT, SHARED_APP } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { isIPv6 } from 'node:net';
import type { ApiOptions } from '../options';
import { Acls, isOpen, type NodeKind } from './acls';
import type { PlatformKey } from './platform-key';
import { ignoring, PRIVATE_FOLDERS, readJson, TRUST_PATH } from './private-nodes';
import { openRegistryRoots } from './registry-roots';

/** The version of the layout below the private root. */
const FORMAT = 1;

/** Nest's token for the id that the platform gave the tree when it first met it. */
export const TREE_ID = Symbol('TreeId');

/** What the private root holds. */
interface Stamp {
  format: number;
  treeId: string;
}

interface Trust {
  networks: string[];
  /** False while the ACLs of existing znodes are being rewritten. */
  applied: boolean;
}

type BootstrapOptions = Pick<ApiOptions, 'connect' | 'ownsEnsemble' | 'trustedNetworks'>;

/** Creates or checks the platform's znodes, and brings their ACLs in line. Safe to repeat, even twice at once. */
export async function bootstrap(
  client: Client,
  key: PlatformKey,
  options: BootstrapOptions,
): Promise<{ acls: Acls; treeId: string }> {
  const acls = new Acls(key.identity, await acceptedNetworks(client, options.trustedNetworks));
  await client.sync();
  const { treeId } = await claimPrivateRoot(client, acls, key, options.connect);
  await Promise.all(PRIVATE_FOLDERS.map((path) => ensure(client, acls, path, 'private')));
  await ensure(client, acls, SERVICES_ROOT, 'folder');
  for (const [root, kind] of [
    [CONFIG_ROOT, 'config'],
    [SECRETS_ROOT, 'private'],
  ] as const) {
    await ensure(client, acls, root, kind);
    // Whoever may delete below "/" could replace an empty root with one of their own. A child pins it.
    if (await acls.guards(client, root)) await ensure(client, acls, childPath(root, SHARED_APP), kind);
  }
  if (options.ownsEnsemble && isOpen((await client.getAcl('/')).acl)) await client.setAcl('/', acls.of('folder'));
  await applyTrust(client, acls);
  await openRegistryRoots(client, acls);
  return { acls, treeId };
}

/** The copy of the API that started last says which networks are trusted, and the others follow it. */
export async function followTrust(client: Client, acls: Acls): Promise<void> {
  const refresh = async (): Promise<void> => {
    acls.trustedNetworks = (await readJson<Trust>(client, TRUST_PATH))?.value.networks ?? acls.trustedNetworks;
  };
  // A read that fails with its connection is followed by another event.
  await client.watch(TRUST_PATH, () => void refresh().catch(() => undefined));
  await refresh();
}

/** ZooKeeper before 3.9.4 refuses IPv6 in an ACL. It checks an ACL before it looks for the znode. */
async function acceptedNetworks(client: Client, networks: string[]): Promise<string[]> {
  const probe = [{ perms: Permission.Read, scheme: 'ip', id: '::1/128' }];
  try {
    await client.setAcl(childPath(PLATFORM_ROOT, 'absent'), probe).catch(ignoring('NoNode'));
    return networks;
  } catch (error) {
    if (!hasCode(error, 'InvalidAcl')) throw error;
    return networks.filter((network) => !isIPv6(network.split('/')[0]));
  }
}

async function claimPrivateRoot(client: Client, acls: Acls, key: PlatformKey, connect: string): Promise<Stamp> {
  await ensure(
    client,
    acls,
    PLATFORM_ROOT,
    'private',
    JSON.stringify({ format: FORMAT, treeId: randomUUID() } satisfies Stamp),
  );
  const acl = (await client.getAcl(PLATFORM_ROOT).catch(ignoring('NoAuth')))?.acl;
  if (!acl) {
    throw new Error(
      `The ensemble at ${connect} was set up with another platform key than ${key.file}. ` +
        'Give this process a copy of the first key, with --key-file.',
    );
  }
  if (acl.length > 1 || !acls.isOwn(acl)) {
    throw new Error(
      `${PLATFORM_ROOT} on ${connect} is open to others, so the platform cannot keep logins there. ` +
        'If it is not the platform’s, delete it; if it is, take the other entries out of its ACL.',
    );
  }
  const stamp = (await readJson<Stamp>(client, PLATFORM_ROOT))?.value;
  if (stamp?.format !== FORMAT) {
    throw new Error(
      `${PLATFORM_ROOT} has format ${stamp?.format}, and this Quorate reads format ${FORMAT}. Upgrade it.`,
    );
  }
  return stamp;
}

async function ensure(client: Client, acls: Acls, path: string, kind: NodeKind, data = ''): Promise<void> {
  try {
    const missing = (await client.exists(path).catch(ignoring('NoAuth'))) === null;
    if (missing) await client.create(path, data, { acl: acls.of(kind) });
  } catch (error) {
    if (hasCode(error, 'NoNode')) {
      throw new Error('The chroot at the end of --connect does not exist. Create it first.', { cause: error });
    }
    if (hasCode(error, 'NoAuth')) {
      const { id } = acls.of('private')[0];
      throw new Error(`The ACL of its parent does not let the platform create ${path}. Grant digest:${id}:cr on it.`, {
        cause: error,
      });
    }
    ignoring('NodeExists')(error);
  }
}

/** ACLs are not inherited, so a change of the trusted networks must reach every znode that the platform guards. */
async function applyTrust(client: Client, acls: Acls): Promise<void> {
  const trust = (applied: boolean): string => JSON.stringify({ networks: [...acls.trustedNetworks], applied });
  await ensure(client, acls, TRUST_PATH, 'private', trust(false));
  if ((await client.getData(TRUST_PATH)).data.toString() === trust(true)) return;

  const rewrite = async (path: string, kind: NodeKind, kindBelow?: NodeKind): Promise<void> => {
    if (await acls.guards(client, path)) await client.setAcl(path, acls.of(kind)).catch(ignoring('NoNode'));
    if (!kindBelow) return;
    const names = (await client.getChildren(path).catch(ignoring('NoAuth', 'NoNode'))) ?? [];
    await Promise.all(names.map((name) => rewrite(childPath(path, name), kindBelow, kindBelow)));
  };
  const { version } = await client.setData(TRUST_PATH, trust(false));
  await rewrite('/', 'folder');
  await rewrite(SERVICES_ROOT, 'folder', 'registration');
  await rewrite(CONFIG_ROOT, 'config', 'config');
  await client.setData(TRUST_PATH, trust(true), { version }).catch(ignoring('BadVersion'));
}
