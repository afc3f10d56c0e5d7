import { Permission, type Acl, type Client, type Identity } from '@quorate/client';
import { ignoring } from './private-nodes';

const { Read, Write, Create, Delete, All } = Permission;

/** What an anonymous client on a trusted network may do, by the kind of znode. */
const TRUSTED_PERMISSIONS = {
  private: 0,
  config: Read,
  /** The root of the tree, and the root of the registry. */
  folder: Read | Create | Delete,
  /** A service or an instance. */
  registration: Read | Write | Create | Delete,
};
export type NodeKind = keyof typeof TRUSTED_PERMISSIONS;

/** The ACLs that the platform gives to znodes. */
export class Acls {
  constructor(
    private readonly platform: Identity,
    public trustedNetworks: readonly string[] = [],
  ) {}

  of(kind: NodeKind): Acl[] {
    const perms = TRUSTED_PERMISSIONS[kind];
    const trusted = perms === 0 ? [] : this.trustedNetworks.map((id) => ({ perms, scheme: 'ip', id }));
    return [{ perms: All, ...this.platform }, ...trusted];
  }

  /** Whether {@link of} gave this ACL, whichever networks were trusted then. Any other was someone else's choice. */
  isOwn(acl: readonly Acl[]): boolean {
    const [first, ...others] = acl;
    return first?.id === this.platform.id && first.perms === All && others.every(({ scheme }) => scheme === 'ip');
  }

  /** Whether this znode has an ACL of the platform's making. */
  async guards(client: Client, path: string): Promise<boolean> {
    return this.isOwn((await client.getAcl(path).catch(ignoring('NoAuth', 'NoNode')))?.acl ?? []);
  }
}

export async function aclOf(client: Client, path: string): Promise<Acl[]> {
  return (await client.getAcl(path)).acl;
}

/** The ACL that stock clients give by default. */
export function isOpen(acl: readonly Acl[]): boolean {
  return acl.length === 1 && worldPermissions(acl) === All;
}

export function worldPermissions(acl: readonly Acl[]): number {
  return acl.reduce((sum, { scheme, perms }) => (scheme === 'world' ? sum | perms : sum), 0);
}
