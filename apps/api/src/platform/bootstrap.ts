import { childPath, hasCode, MEMBERS_PATH, Permission, type Client, type Identity } from '@quorate/client';
import { CONFIG_ROOT, PLATFORM_ROOT, SECRETS_ROOT, SERVICES_ROOT, SHARED_APP } from '@quorate/sdk';
import { isIPv6 } from 'node:net';
import type { ApiOptions } from '../options';
import type { AccessRules } from './access-rules';
import { applyRules, loadRules } from './acl-upkeep';
import { aclOf, Acls, isOpen, SHARED_ROOTS } from './acls';
import { writePolicy } from './path-policy';
import type { PlatformKey } from './platform-key';
import { ACCESS_PATH, APPLIED_PATH, ignoring, PRIVATE_FOLDERS } from './private-nodes';
import { assertNotRotating, newStamp, readStamp } from './stamp';
import { Vault } from './vault';

/** Nest's token for the id that the platform gave the tree when it first met it. */
export const TREE_ID = Symbol('TreeId');

type BootstrapOptions = Pick<ApiOptions, 'connect' | 'ownsEnsemble' | 'trustedNetworks'>;
type Settings = Omit<AccessRules, 'credentials'>;

/** Creates or checks the platform's znodes, and brings their ACLs in line. Safe to repeat, even twice at once. */
export async function bootstrap(
  client: Client,
  key: PlatformKey,
  options: BootstrapOptions,
): Promise<{ acls: Acls; treeId: string; vault: Vault }> {
  const acls = new Acls(key.identity);
  await client.sync();
  await ensure(client, acls, PLATFORM_ROOT, JSON.stringify(newStamp(key)));
  const stamp = (await readStamp(client, key, options.connect)).value;
  assertNotRotating(stamp);
  await Promise.all([...PRIVATE_FOLDERS, APPLIED_PATH].map((path) => ensure(client, acls, path)));

  // The policy comes before the roots, whose ACLs rely on it.
  const settings = await settingsOf(client, acls, options);
  while (!(await storeSettings(client, acls, settings)) || !(await writePolicy(client, acls))) await client.sync();
  await Promise.all(SHARED_ROOTS.map((root) => ensure(client, acls, root)));
  for (const root of [CONFIG_ROOT, SECRETS_ROOT]) {
    // Whoever may delete below "/" could replace an empty root with one of their own. A child pins it.
    if (await acls.guards(client, root)) await ensure(client, acls, childPath(root, SHARED_APP));
  }
  if (options.ownsEnsemble && isOpen(await aclOf(client, '/'))) await client.setAcl('/', acls.at('/'));
  await applyRules(client, acls);
  return { acls, treeId: stamp.treeId, vault: Vault.unwrap(stamp.dataKeys, key.wrapper) };
}

async function settingsOf(client: Client, acls: Acls, options: BootstrapOptions): Promise<Settings> {
  const isForeign = async (root: string): Promise<boolean> =>
    (await client.exists(root).catch(ignoring('NoAuth'))) !== null && !(await acls.guards(client, root));
  const roots = [SERVICES_ROOT, CONFIG_ROOT, SECRETS_ROOT];
  const verdicts = await Promise.all(roots.map(isForeign));
  const foreignRoots = roots.filter((_, index) => verdicts[index]);
  const ownsEnsemble = options.ownsEnsemble || (await acls.guards(client, '/'));
  return {
    networks: await acceptedNetworks(client, options.trustedNetworks),
    pathPolicy: (await client.getData(MEMBERS_PATH).catch(ignoring('NoNode'))) !== undefined,
    foreignRoots: ownsEnsemble ? [] : foreignRoots,
    registryReaders: foreignRoots.includes(SERVICES_ROOT) ? await registryReaders(client, acls) : null,
  };
}

async function registryReaders(client: Client, { platform }: Acls): Promise<Identity[] | null> {
  const acl = await aclOf(client, SERVICES_ROOT).catch(ignoring('NoAuth'));
  const readers = acl?.filter(({ id, perms }) => id !== platform.id && perms & Permission.Read);
  return readers?.map(({ scheme, id }) => ({ scheme, id })) ?? null;
}

/** The copy of the API that started last has the say, and the others follow it. False if another came between. */
async function storeSettings(client: Client, acls: Acls, settings: Settings): Promise<boolean> {
  const exists = await loadRules(client, acls);
  const data = JSON.stringify({ ...acls.rules, ...settings } satisfies AccessRules);
  if (exists && data === JSON.stringify(acls.rules)) return true;
  const written = exists
    ? await client.setData(ACCESS_PATH, data, { version: acls.version }).catch(ignoring('BadVersion'))
    : await client.create(ACCESS_PATH, data, { acl: acls.private }).catch(ignoring('NodeExists'));
  return written !== undefined && loadRules(client, acls);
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

async function ensure(client: Client, acls: Acls, path: string, data = ''): Promise<void> {
  try {
    const missing = (await client.exists(path).catch(ignoring('NoAuth'))) === null;
    if (missing) await client.create(path, data, { acl: acls.at(path) });
  } catch (error) {
    if (hasCode(error, 'NoNode')) {
      throw new Error('The chroot at the end of --connect does not exist. Create it first.', { cause: error });
    }
    if (hasCode(error, 'NoAuth')) {
      const { id } = acls.platform;
      throw new Error(`The ACL of its parent does not let the platform create ${path}. Grant digest:${id}:cr on it.`, {
        cause: error,
      });
    }
    ignoring('NodeExists')(error);
  }
}
