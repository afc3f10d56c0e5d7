import {
  childPath,
  Permission,
  POLICY_PATH,
  type Allowance,
  type Client,
  type Grant,
  type WriteOp,
} from '@quorate/client';
import { accessOf, CONFIG_ROOT, CONSUMERS_ROOT, FAILED_CHECKS_ROOT, OVERRIDES_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { ANYONE, identitiesOf, trustedIdentities, type AccessRules, type StoredCredential } from './access-rules';
import type { Acls } from './acls';
import { ignoring } from './private-nodes';

const { Read, Write, Create, Delete, All } = Permission;
const GRANTS_PER_MULTI = 100;

export function grantPath({ kind, name }: Pick<StoredCredential, 'kind' | 'name'>): string {
  return childPath(POLICY_PATH, `${kind}:${name}`);
}

export function grantOf(credential: StoredCredential): Grant {
  const identities = identitiesOf(credential);
  if (credential.kind === 'app') return { identities, ...accessOf(credential.name) };
  const editing: Allowance = { perms: Read | Write | Create | Delete, path: `${CONFIG_ROOT}/`, match: 'prefix' };
  return { identities, allow: [...accessOf(null).allow, editing] };
}

/** By path. Those that running clients depend on come first, so that they appear together with the policy. */
export function grantsOf(rules: AccessRules): Map<string, Grant> {
  const foreign = rules.foreignRoots.flatMap((root) =>
    root === SERVICES_ROOT ? [root, OVERRIDES_ROOT, FAILED_CHECKS_ROOT, CONSUMERS_ROOT] : [root],
  );
  return new Map([
    [childPath(POLICY_PATH, 'trusted-networks'), { identities: trustedIdentities(rules), ...accessOf(null) }],
    [
      childPath(POLICY_PATH, 'foreign-roots'),
      { identities: [ANYONE], allow: foreign.map((path) => ({ perms: All, path })) },
    ],
    ...rules.credentials.map((credential) => [grantPath(credential), grantOf(credential)] as const),
  ]);
}

/**
 * Brings the stored policy in line with the rules. False if either changed meanwhile. Apache ZooKeeper ignores it, but
 * gets it too, so that it is in force from the moment that such a tree is imported.
 */
export async function writePolicy(client: Client, acls: Acls): Promise<boolean> {
  const [wanted, fence, acl] = [grantsOf(acls.rules), acls.fence(), acls.private];
  const names = await client.getChildren(POLICY_PATH).catch(ignoring('NoNode'));
  const paths = (names ?? []).map((name) => childPath(POLICY_PATH, name));
  const nodes = await Promise.all(paths.map((path) => client.getData(path).catch(ignoring('NoNode'))));
  const stored = new Map(paths.map((path, index) => [path, nodes[index]?.data.toString()]));

  const ops: WriteOp[] = names ? [] : [{ type: 'create', path: POLICY_PATH, acl }];
  for (const [path, grant] of wanted) {
    const data = JSON.stringify(grant);
    if (!stored.has(path)) ops.push({ type: 'create', path, data, acl });
    else if (stored.get(path) !== data) ops.push({ type: 'setData', path, data });
  }
  for (const path of paths) if (!wanted.has(path)) ops.push({ type: 'delete', path });
  while (ops.length > 0) {
    const batch = [fence, ...ops.splice(0, GRANTS_PER_MULTI)];
    if (!(await client.multi(batch).catch(ignoring('BadVersion', 'NodeExists', 'NoNode')))) return false;
  }
  return true;
}
