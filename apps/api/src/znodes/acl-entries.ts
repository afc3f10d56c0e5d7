import { Injectable } from '@nestjs/common';
import { digestIdentity, type Acl, type Identity } from '@quorate/client';
import type { AclEntry, AclInput } from '@quorate/contract';
import ipaddr from 'ipaddr.js';
import { isIP } from 'node:net';
import type { Fields } from '../audit/audit-record';
import { ApiProblem } from '../http/api-problem';
import { Acls } from '../platform/acls';
import { Vault } from '../platform/vault';
import { PERMISSION_BITS, permissionNames } from './znode-shapes';

const REF_LENGTH = 16;
const DIGEST_ID = /^[^:]+:[A-Za-z0-9+/]{27}=$/;

/** A digest's hash is as good as its password to guess from, so it never leaves the API. A `ref` stands in for it. */
@Injectable()
export class AclEntries {
  constructor(
    private readonly acls: Acls,
    private readonly vault: Vault,
  ) {}

  shown({ scheme, id, perms }: Acl): AclEntry {
    return {
      scheme,
      id: shownId({ scheme, id }),
      permissions: permissionNames(perms),
      ref: scheme === 'digest' ? this.vault.digest(`acl ${id}`).slice(0, REF_LENGTH) : null,
      platform: scheme === 'digest' && id === this.acls.platform.id,
    };
  }

  /** For the audit log, where the start of a ref tells a new password from the old. */
  fieldsOf(acl: readonly Acl[]): Fields {
    const entries = acl.map((entry) => this.shown(entry));
    return Object.fromEntries(
      entries.map(({ scheme, id, ref, permissions }) => [
        `acl ${scheme}:${id}${ref ? ` #${ref.slice(0, 4)}` : ''}`,
        permissions.join(', '),
      ]),
    );
  }

  /** `known` is the ACL that any refs were read from. */
  resolve(inputs: readonly AclInput[], known: readonly Acl[]): Acl[] {
    return inputs.map((input, index) => {
      const identity = this.identityOf(input, known);
      if (typeof identity === 'string') throw ApiProblem.invalid([{ field: `acl.${index}.id`, message: identity }]);
      return { perms: input.permissions.reduce((sum, name) => sum | PERMISSION_BITS[name], 0), ...identity };
    });
  }

  /** Or what is wrong with it. */
  private identityOf({ scheme, id, ref, password, platform }: AclInput, known: readonly Acl[]): Identity | string {
    if (platform) return this.acls.platform;
    if (scheme === 'world') return id === 'anyone' ? { scheme, id } : 'must be "anyone" for the scheme world';
    if (scheme === 'ip') return rangeOf(id) ? { scheme, id } : 'must be an address, or a range such as 10.0.0.0/8';
    if (scheme === 'auth') return 'cannot be of the scheme auth, which would stand for the platform. Use digest';
    if (scheme !== 'digest') return { scheme, id };
    if (password) return /^[^:]+$/.test(id) ? digestIdentity(id, password) : 'must be a user name, without a colon';
    if (DIGEST_ID.test(id)) return { scheme, id };
    const same = known.find((entry) => shownId(entry) === id && this.shown(entry).ref === ref);
    return same && !isMasked(same) ? { scheme, id: same.id } : 'needs a password, or must be user:hash';
  }
}

export function shownId({ scheme, id }: Identity): string {
  return scheme === 'digest' ? id.split(':')[0] : id;
}

/** Without the admin permission on a znode, a digest in its ACL is read with an "x" for its hash. */
export function isMasked({ scheme, id }: Identity): boolean {
  return scheme === 'digest' && id.endsWith(':x');
}

/** Whether an ACL entry for `named` applies to all who have the identity `held`. */
export function takesIn(named: Identity, held: Identity): boolean {
  if (named.scheme === 'world') return true;
  if (named.scheme !== held.scheme) return false;
  const [outer, inner] = [named, held].map(({ scheme, id }) => scheme === 'ip' && rangeOf(id));
  if (!outer || !inner) return named.id === held.id;
  return outer[0].kind() === inner[0].kind() && inner[1] >= outer[1] && inner[0].match(outer);
}

export function permissionsIn(acl: readonly Acl[], identities: readonly Identity[]): number {
  return acl.reduce((sum, entry) => (identities.some((held) => takesIn(entry, held)) ? sum | entry.perms : sum), 0);
}

function rangeOf(id: string): [ipaddr.IPv4 | ipaddr.IPv6, number] | undefined {
  const [address] = id.split('/');
  const range = id.includes('/') ? id : `${id}/${isIP(address) === 4 ? 32 : 128}`;
  return isIP(address) && ipaddr.isValidCIDR(range) ? ipaddr.parseCIDR(range) : undefined;
}
