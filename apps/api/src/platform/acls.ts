import { Permission, POLICY_ROOTS, type Acl, type Client, type Identity, type WriteOp } from '@quorate/client';
import type { CredentialKind } from '@quorate/contract';
import {
  ACKS_ROOT,
  CANARIES_ROOT,
  CANARY_SECRETS_ROOT,
  CONFIG_ROOT,
  CONSUMERS_ROOT,
  CREDENTIALS_ROOT,
  FAILED_CHECKS_ROOT,
  OVERRIDES_ROOT,
  SECRETS_ROOT,
  SERVICES_ROOT,
  SHARED_APP,
  splitContext,
} from '@quorate/sdk';
import { ANYONE, identitiesOf, NO_ACCESS, trustedIdentities, type AccessRules } from './access-rules';
import { ACCESS_PATH, ignoring, isWithin } from './private-nodes';

const { Read, Write, Create, Delete, Admin, All } = Permission;
const LIST = Read | Create | Delete;
const USE = LIST | Write;

/** Every permission but reading. */
export const CHANGE = Write | Create | Delete | Admin;

/** The roots at and below which others than the platform have access. */
export const SHARED_ROOTS = [
  SERVICES_ROOT,
  CONFIG_ROOT,
  SECRETS_ROOT,
  OVERRIDES_ROOT,
  FAILED_CHECKS_ROOT,
  CONSUMERS_ROOT,
  ACKS_ROOT,
  CANARIES_ROOT,
  CANARY_SECRETS_ROOT,
  CREDENTIALS_ROOT,
];

/**
 * The ACLs that the platform gives to znodes. Where the server enforces the path policy, that tells clients apart and
 * the ACL says `world`, so that it stays short however many apps there are. Secrets name their readers everywhere.
 */
export class Acls {
  rules: AccessRules = NO_ACCESS;
  /** Of the znode that holds the rules. */
  version = 0;

  constructor(readonly platform: Identity) {}

  /** For a znode that only the platform may use. */
  get private(): Acl[] {
    return [{ perms: All, ...this.platform }];
  }

  /** For the znode at this path. It is the same for all znodes of one context, and of one service. */
  at(path: string): Acl[] {
    return [...this.private, ...this.othersAt(path)];
  }

  /** Fails a multi with BadVersion if the ACLs that {@link at} gives now are out of date by then. */
  fence(): WriteOp {
    return { type: 'check', path: ACCESS_PATH, version: this.version };
  }

  /** Whether the path policy decides who gets in at this path. */
  isGoverned(path: string): boolean {
    const root = POLICY_ROOTS.find((candidate) => isWithin(path, candidate));
    return this.rules.pathPolicy && root !== undefined && !this.rules.foreignRoots.includes(root);
  }

  isReserved(service: string): boolean {
    return this.holders('app', service).length > 0;
  }

  /** Whether the platform alone administers a znode with this ACL. Any other ACL was someone else's choice. */
  isOwn(acl: readonly Acl[]): boolean {
    const [first, ...others] = acl;
    return first?.id === this.platform.id && first.perms === All && others.every(({ perms }) => !(perms & Admin));
  }

  /** Whether this znode has an ACL of the platform's making. */
  async guards(client: Client, path: string): Promise<boolean> {
    return this.isOwn((await client.getAcl(path).catch(ignoring('NoAuth', 'NoNode')))?.acl ?? []);
  }

  private othersAt(path: string): Acl[] {
    const [trusted, operators] = [trustedIdentities(this.rules), this.holders('operator')];
    if (path === '/') return [...granting(LIST, trusted, operators), ...granting(Read, this.holders('app'))];
    const root = SHARED_ROOTS.find((candidate) => isWithin(path, candidate));
    if (root === undefined) return [];
    const name = path.slice(root.length + 1).split('/')[0];
    const use = name ? USE : LIST;
    const everyone = (like: string): Identity[] =>
      this.isGoverned(like) ? [ANYONE] : [...trusted, ...operators, ...this.holders('app')];
    const contextReaders = (): Identity[] => (this.isGoverned(root) ? [ANYONE] : [...trusted, ...this.appsOf(name)]);

    switch (root) {
      case SERVICES_ROOT: {
        if (this.isGoverned(root)) return granting(use, [ANYONE]);
        const owners = this.holders('app', name);
        const writers = [...(owners.length > 0 ? owners : trusted), ...operators];
        const readers = everyone(root).filter(({ id }) => !writers.some((writer) => writer.id === id));
        return [...granting(use, writers), ...granting(Read, readers)];
      }
      case OVERRIDES_ROOT:
      case FAILED_CHECKS_ROOT:
        return granting(Read, this.rules.registryReaders ?? everyone(SERVICES_ROOT));
      case CONSUMERS_ROOT:
        return granting(use, this.rules.registryReaders ?? everyone(SERVICES_ROOT));
      case ACKS_ROOT:
        return granting(use, name ? contextReaders() : everyone(root));
      case CONFIG_ROOT:
        return [...granting(Read, contextReaders()), ...granting(use, operators)];
      case CANARIES_ROOT:
        return granting(Read, contextReaders(), operators);
      case CREDENTIALS_ROOT:
        return granting(Read, this.holders('app', name));
      default:
        return granting(Read, this.appsOf(name));
    }
  }

  /** The credentials of the apps that a context reaches. */
  private appsOf(context: string): Identity[] {
    const { app } = splitContext(context);
    return this.holders('app', app === SHARED_APP ? undefined : app);
  }

  private holders(kind: CredentialKind, name?: string): Identity[] {
    return this.rules.credentials
      .filter((credential) => credential.kind === kind && (name === undefined || credential.name === name))
      .flatMap(identitiesOf);
  }
}

function granting(perms: number, ...groups: Identity[][]): Acl[] {
  return groups.flat().map(({ scheme, id }) => ({ perms, scheme, id }));
}

export async function aclOf(client: Client, path: string): Promise<Acl[]> {
  return (await client.getAcl(path)).acl;
}

export function isSameAcl(a: readonly Acl[], b: readonly Acl[]): boolean {
  const same = ({ perms, scheme, id }: Acl, at: number): boolean =>
    perms === b[at].perms && scheme === b[at].scheme && id === b[at].id;
  return a.length === b.length && a.every(same);
}

/** The ACL that stock clients give by default. */
export function isOpen(acl: readonly Acl[]): boolean {
  return acl.length === 1 && worldPermissions(acl) === All;
}

export function worldPermissions(acl: readonly Acl[]): number {
  return acl.reduce((sum, { scheme, perms }) => (scheme === 'world' ? sum | perms : sum), 0);
}
