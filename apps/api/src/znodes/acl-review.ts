import { Permission, type Acl, type Client } from '@quorate/client';
import type { AclPreview } from '@quorate/contract';
import { CHANGE, worldPermissions, type Acls } from '../platform/acls';
import { permissionsIn } from './acl-entries';
import { principalsOf } from './effective-access';
import { permissionNames } from './znode-shapes';

const { Read, Admin } = Permission;
const MAX_NAMED = 10;

/** What it would mean to put `after` in the place of `before`, which is empty for a new znode. */
export async function reviewAcl(
  client: Client,
  acls: Acls,
  { path, before, after }: { path: string; before: readonly Acl[]; after: readonly Acl[] },
): Promise<AclPreview> {
  // ZooKeeper before 3.7 hangs up on whoAmI, so it is asked only where the API's address could matter.
  const isByAddress = (permissionsIn(after, [acls.platform]) & (Read | Admin)) !== (Read | Admin);
  const hasRanges = after.some(({ scheme, perms }) => scheme === 'ip' && perms & Admin);
  const seenAs = isByAddress && hasRanges ? (await client.whoAmI()).filter(({ scheme }) => scheme === 'ip') : [];
  const missing = (Read | Admin) & ~permissionsIn(after, [acls.platform, ...seenAs]);

  const [anyone, , ...others] = principalsOf(acls, before);
  const lostBy = ({ identities }: typeof anyone): number =>
    permissionsIn(before, identities) & ~permissionsIn(after, identities);
  const losers = [anyone, ...others.filter((other) => lostBy(other) & ~lostBy(anyone))].filter(lostBy);
  const opened = acls.isGoverned(path) ? 0 : worldPermissions(after) & ~worldPermissions(before) & CHANGE;
  const warnings = [
    missing && `The platform would lack ${listed(missing)}, so the console could not show or repair this znode.`,
    !missing && isByAddress && 'The platform keeps its access only while the API stays at its address.',
    !after.some(({ perms }) => perms & Admin) && 'Nobody could ever change this ACL again.',
    ...losers.slice(0, MAX_NAMED).map((loser) => `${loser.name} loses ${listed(lostBy(loser))}.`),
    losers.length > MAX_NAMED && `${losers.length - MAX_NAMED} more lose access.`,
    opened && `Anyone who reaches the ensemble gains ${listed(opened)}.`,
  ];
  return {
    locksOut: missing !== 0,
    warnings: warnings
      .filter((warning) => typeof warning === 'string')
      .map((text) => text.replace(/^anyone/, 'Anyone')),
  };
}

function listed(perms: number): string {
  return permissionNames(perms).join(', ');
}
