import { Lock, type Client } from '@quorate/client';
import { SERVICES_ROOT, servicePath } from '@quorate/sdk';
import type { AccessRules } from './access-rules';
import { isOpen, isSameAcl, SHARED_ROOTS, type Acls } from './acls';
import { ACCESS_PATH, APPLIED_PATH, ignoring, readJson, UPKEEP_LOCK_PATH } from './private-nodes';
import { walkTree } from './tree-walk';

/** In place of a version of the rules, while the ACLs are between two. */
const UNDER_WAY = 'under way';

/** False if there are none yet. */
export function loadRules(client: Client, acls: Acls): Promise<boolean> {
  return readJson<AccessRules>(client, ACCESS_PATH).then((stored) => {
    if (stored) [acls.rules, acls.version] = [stored.value, stored.version];
    return stored !== undefined;
  });
}

/** Keeps the rules current in this copy of the API, whichever copy changes them. */
export async function followRules(client: Client, acls: Acls): Promise<void> {
  // A read that fails with its connection is followed by another event.
  await client.watch(ACCESS_PATH, () => void loadRules(client, acls).catch(() => undefined));
  await loadRules(client, acls);
}

/**
 * ACLs are not inherited, so a change of the rules must reach every znode that the platform guards. One copy at a time
 * does that, lest a slow one undo a newer change. Safe to repeat, and cheap when there is nothing to do.
 */
export async function applyRules(client: Client, acls: Acls): Promise<void> {
  const applied = async (): Promise<string> => {
    await client.sync();
    await loadRules(client, acls);
    return (await client.getData(APPLIED_PATH)).data.toString();
  };
  if ((await applied()) === String(acls.version)) return;
  await new Lock(client, UPKEEP_LOCK_PATH, { acl: acls.private }).run(async () => {
    for (let last = await applied(); last !== String(acls.version); last = await applied()) {
      const { version } = acls;
      await client.setData(APPLIED_PATH, UNDER_WAY);
      await rewriteAcls(client, acls, last === UNDER_WAY);
      // Rules that changed during the pass have reached only some znodes.
      if (acls.version === version) await client.setData(APPLIED_PATH, String(version));
    }
  });
}

async function rewriteAcls(client: Client, acls: Acls, afterInterruption: boolean): Promise<void> {
  const fencesRegistry = !acls.isGoverned(SERVICES_ROOT) && (await acls.guards(client, SERVICES_ROOT));
  /** Gives whether anything below may need it too. */
  const rewrite = async (path: string): Promise<boolean> => {
    const [{ acl }, wanted] = [await client.getAcl(path), acls.at(path)];
    if (isSameAcl(acl, wanted)) return afterInterruption || SHARED_ROOTS.includes(path);
    const isStockRegistration = fencesRegistry && path.startsWith(`${SERVICES_ROOT}/`) && isOpen(acl);
    if (acls.isOwn(acl) || isStockRegistration) await client.setAcl(path, wanted);
    return true;
  };
  await rewrite('/').catch(ignoring('NoAuth'));
  await Promise.all(SHARED_ROOTS.map((root) => walkTree(client, root, { enter: rewrite })));
  if (!fencesRegistry) return;
  const apps = acls.rules.credentials.filter(({ kind }) => kind === 'app');
  await Promise.all(apps.map(({ name }) => reserveName(client, acls, name)));
}

/** Without the path policy, only the ACL of a service's own znode can keep its name for it. */
export async function reserveName(client: Client, acls: Acls, service: string): Promise<void> {
  const path = servicePath(service);
  await client.create(path, '', { acl: acls.at(path) }).catch(ignoring('NodeExists'));
}
