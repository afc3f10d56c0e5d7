import { hex, pathProblem, Permission, type Stat } from '@quorate/client';
import type { AclPermission, ZnodeData, ZnodeStat } from '@quorate/contract';
import { CONFIG_ROOT, PLATFORM_ROOT, SECRETS_ROOT, SERVICES_ROOT } from '@quorate/sdk';
import { isUtf8 } from 'node:buffer';
import { ApiProblem, shorten } from '../http/api-problem';
import { isWithin } from '../platform/private-nodes';

export const SERVER_ROOT = '/zookeeper';

export const PERMISSION_BITS: Record<AclPermission, Permission> = {
  read: Permission.Read,
  write: Permission.Write,
  create: Permission.Create,
  delete: Permission.Delete,
  admin: Permission.Admin,
};

export function permissionNames(perms: number): AclPermission[] {
  return (Object.keys(PERMISSION_BITS) as AclPermission[]).filter((name) => perms & PERMISSION_BITS[name]);
}

/** The data of these is never shown. */
export function isPrivate(path: string): boolean {
  return [PLATFORM_ROOT, SECRETS_ROOT].some((root) => isWithin(path, root));
}

/** Why the browser leaves a znode alone: a change here would bypass releases, approvals, roles or the audit log. */
export function whyReadOnly(path: string): string | null {
  if (isWithin(path, CONFIG_ROOT) || isWithin(path, SECRETS_ROOT)) {
    return 'Config changes only through a release. Edit it on the config pages.';
  }
  if (isWithin(path, PLATFORM_ROOT)) return "These are the platform's own znodes. Use the console's other pages.";
  if (isWithin(path, SERVER_ROOT)) return "These are the server's own znodes.";
  return path === '/' || path === SERVICES_ROOT ? 'The platform depends on this root. You can add children.' : null;
}

export function assertPath(path: string): void {
  const problem = pathProblem(path);
  if (problem !== null) throw ApiProblem.invalid([{ field: 'path', message: `is no znode path: ${problem}` }]);
}

export function noSuchZnode(path: string): ApiProblem {
  return new ApiProblem('not-found', `There is no znode ${shorten(path)}.`);
}

export function dataOf(data: Buffer): ZnodeData {
  const encoding = isUtf8(data) ? 'utf8' : 'base64';
  return { encoding, value: data.toString(encoding) };
}

export function statOf(stat: Stat): ZnodeStat {
  return {
    ...stat,
    czxid: hex(stat.czxid),
    mzxid: hex(stat.mzxid),
    pzxid: hex(stat.pzxid),
    ctime: new Date(stat.ctime).toISOString(),
    mtime: new Date(stat.mtime).toISOString(),
    ephemeralOwner: stat.ephemeralOwner === 0n ? null : hex(stat.ephemeralOwner),
  };
}
