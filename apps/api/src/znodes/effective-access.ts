import { childPath, Permission, type Acl, type Allowance, type Grant, type Identity } from '@quorate/client';
import type { ZnodeAccess } from '@quorate/contract';
import { ANYONE, identitiesOf, trustedIdentities } from '../platform/access-rules';
import type { Acls } from '../platform/acls';
import { grantsOf } from '../platform/path-policy';
import { isWithin } from '../platform/private-nodes';
import { permissionsIn, shownId, takesIn } from './acl-entries';
import { permissionNames } from './znode-shapes';

const { Read, Create, Delete, All } = Permission;

export type Principal = Omit<ZnodeAccess['principals'][number], 'permissions'> & { identities: Identity[] };

/** All whom the rules or these entries name, each once. The first is anyone. */
export function principalsOf({ platform, rules }: Acls, entries: readonly Identity[]): Principal[] {
  const principals: Principal[] = [
    { kind: 'anyone', name: 'anyone', identities: [ANYONE] },
    { kind: 'platform', name: 'the platform', identities: [platform] },
    ...rules.credentials.map((held) => ({ kind: held.kind, name: held.name, identities: identitiesOf(held) })),
  ];
  const named = new Set(principals.flatMap(({ identities }) => identities.map(({ scheme, id }) => `${scheme}:${id}`)));
  for (const { scheme, id } of [...trustedIdentities(rules), ...entries]) {
    if (named.has(`${scheme}:${id}`)) continue;
    named.add(`${scheme}:${id}`);
    const name = scheme === 'ip' ? id : `${scheme}:${shownId({ scheme, id })}`;
    principals.push({ kind: scheme === 'ip' ? 'network' : 'other', name, identities: [{ scheme, id }] });
  }
  return principals;
}

/** What each principal may do by the ACL and the path policy together. Those with no more than anyone are left out. */
export function accessAt(acls: Acls, path: string, acl: readonly Acl[]): ZnodeAccess {
  const pathPolicy = acls.isGoverned(path);
  const grants = pathPolicy ? [...grantsOf(acls.rules).values()] : [];
  const all = principalsOf(acls, acl).map(({ kind, name, identities }) => {
    const allowed = (at: string): number => policyPermissions(grants, identities, at);
    // The policy counts create and delete for the child, here one whose name no grant spells out.
    const limit =
      !pathPolicy || kind === 'platform'
        ? All
        : (allowed(path) & ~(Create | Delete)) | (allowed(childPath(path, '\0')) & (Create | Delete));
    return { kind, name, perms: permissionsIn(acl, identities) & limit };
  });
  const principals = all
    .filter(({ perms }, index) => (index === 0 ? perms : perms & ~all[0].perms))
    .map(({ kind, name, perms }) => ({ kind, name, permissions: permissionNames(perms) }));
  return { path, pathPolicy, principals };
}

function policyPermissions(grants: readonly Grant[], identities: readonly Identity[], path: string): number {
  const isReserved = (): boolean => grants.some(({ reserve }) => reserve?.some((root) => isWithin(path, root)));
  let granted = 0;
  for (const { allow, identities: named } of grants) {
    const match = named.find((candidate) => identities.some((held) => takesIn(candidate, held)));
    if (!match) continue;
    const perms = allow.reduce((sum, allowance) => (reaches(allowance, path) ? sum | allowance.perms : sum), 0);
    granted |= match.scheme !== 'digest' && isReserved() ? perms & Read : perms;
  }
  return granted;
}

function reaches({ path, match }: Allowance, target: string): boolean {
  if (match === 'prefix') return target.startsWith(path);
  return match === 'node' ? target === path : isWithin(target, path);
}
