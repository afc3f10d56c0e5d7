import { childPath, Permission, type Acl, type Client } from '@quorate/client';
import { CONSUMERS_ROOT, FAILED_CHECKS_ROOT, OVERRIDES_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { isDeepStrictEqual } from 'node:util';
import { aclOf, type Acls } from './acls';
import { ignoring } from './private-nodes';

const { Read, Write, Create, Delete } = Permission;

/**
 * Sets up the platform's folders that subscribers use. Whoever may read the registry, whether the platform or someone
 * else decided that, must see its drains and failed checks too, or would go on calling those instances.
 */
export async function openRegistryRoots(client: Client, acls: Acls): Promise<void> {
  const [platform] = acls.of('private');
  const registryAcl = (await aclOf(client, SERVICES_ROOT).catch(ignoring('NoAuth'))) ?? acls.of('folder');
  const readers = registryAcl.filter(({ id, perms }) => id !== platform.id && perms & Read);
  const granting = (perms: number): Acl[] => [platform, ...readers.map(({ scheme, id }) => ({ perms, scheme, id }))];

  /** Children first, so that a root with the right ACL means that all is done. */
  const guard = async (path: string, acl: Acl[], aclBelow: Acl[]): Promise<void> => {
    const names = (await client.getChildren(path).catch(ignoring('NoNode', 'NoAuth'))) ?? [];
    await Promise.all(names.map((name) => guard(childPath(path, name), aclBelow, aclBelow)));
    await client.setAcl(path, acl).catch(ignoring('NoNode', 'NoAuth'));
  };
  const open = async (root: string, acl: Acl[], aclBelow = acl): Promise<void> => {
    const current = await aclOf(client, root).catch(ignoring('NoNode'));
    if (!current) await client.create(root, '', { acl }).catch(ignoring('NodeExists'));
    else if (!isDeepStrictEqual(current, acl)) await guard(root, acl, aclBelow);
  };
  await Promise.all([
    open(OVERRIDES_ROOT, granting(Read)),
    open(FAILED_CHECKS_ROOT, granting(Read)),
    open(CONSUMERS_ROOT, granting(Read | Create | Delete), granting(Read | Write | Create | Delete)),
  ]);
}
