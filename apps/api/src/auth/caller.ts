import {
  covers,
  EVERYWHERE,
  Permission,
  permissionsOf,
  Role,
  type Grant,
  type Identity,
  type Scope,
} from '@quorate/contract';
import type { Origin } from '../audit/audit-record';
import { ApiProblem, shorten } from '../http/api-problem';

/** How a caller proved who it is. */
export type Proof = { method: 'password' | 'oidc'; loginId: string } | { method: 'token'; tokenName: string | null };

/** Who made a request, and what they may do. */
export class Caller {
  private readonly grants: Identity['grants'];

  constructor(
    /** The person, also behind a token. */
    readonly username: string,
    grants: readonly Grant[],
    readonly proof: Proof,
    /** From the socket, or from a proxy that is trusted by its address. */
    readonly address: string,
  ) {
    this.grants = grants.map((grant) => ({ ...grant, permissions: permissionsOf(grant) }));
  }

  get identity(): Identity {
    const permissions = Permission.options.filter((permission) => this.scopesOf(permission).length > 0);
    return { username: this.username, method: this.proof.method, grants: this.grants, permissions };
  }

  /** For an audit record. */
  get origin(): Origin {
    const token = this.proof.method === 'token' ? this.proof.tokenName : null;
    return { actor: this.username, token, clientAddress: this.address };
  }

  /** Without a scope: for every app and profile. */
  may(permission: Permission, scope: Scope = EVERYWHERE): boolean {
    return this.grants.some((grant) => grant.permissions.includes(permission) && covers(grant, permission, scope));
  }

  require(permission: Permission, scope: Scope = EVERYWHERE): void {
    if (this.may(permission, scope)) return;
    const { app, profile } = scope;
    const where = app === null ? 'all apps' : profile === null ? `${app}, in all profiles` : `${app},${profile}`;
    throw new ApiProblem('forbidden', `This needs the permission ${permission} for ${shorten(where)}. Ask an admin.`);
  }

  mayReadService(name: string): boolean {
    return this.may('services:read', { app: name, profile: null });
  }

  /** Of the grants that give this permission. For a filter that runs elsewhere, as in SQL. */
  scopesOf(permission: Permission): Scope[] {
    return this.grants.filter(({ permissions }) => permissions.includes(permission));
  }

  /** The services that it may read, or null for all. */
  get readableServices(): string[] | null {
    const apps = this.scopesOf('services:read').map(({ app }) => app);
    return apps.includes(null) ? null : [...new Set(apps as string[])];
  }
}

/** The grants that allow just what both lists allow. */
export function commonGrants(these: readonly Grant[], those: readonly Grant[]): Grant[] {
  const meet = (a: string | null, b: string | null): boolean => a === null || b === null || a === b;
  return these.flatMap((a) =>
    those
      .filter((b) => meet(a.app, b.app) && meet(a.profile, b.profile))
      .map((b) => ({
        role: Role.options.indexOf(a.role) < Role.options.indexOf(b.role) ? a.role : b.role,
        app: a.app ?? b.app,
        profile: a.profile ?? b.profile,
      })),
  );
}

/** Such as `admin`, `editor:orders` or `viewer:*,test`. */
export function grantText({ role, app, profile }: Grant): string {
  if (profile !== null) return `${role}:${app ?? '*'},${profile}`;
  return app === null ? role : `${role}:${app}`;
}
