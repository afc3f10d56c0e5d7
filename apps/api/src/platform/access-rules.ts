import type { Identity } from '@quorate/client';
import type { CredentialKind } from '@quorate/contract';

export interface StoredCredential {
  kind: CredentialKind;
  name: string;
  /** As an ACL names it: user:hash. The password itself is kept nowhere. */
  digest: string;
  issuedAt: string;
  issuedBy: string;
  /** From before a rotation, and still accepted. */
  previous: { digest: string; until: string }[];
}

/** Who gets in on the ZooKeeper port. Every ACL that the platform makes, and the path policy, follow from this. */
export interface AccessRules {
  /** The trusted ones. */
  networks: string[];
  /** Whether the server enforces the path policy. */
  pathPolicy: boolean;
  /** The roots that others set up before the platform came. The policy leaves them to their ACLs. */
  foreignRoots: string[];
  /** Who may read a registry that others set up. They must see its drains too, or would go on calling those instances. */
  registryReaders: Identity[] | null;
  credentials: StoredCredential[];
}

export const NO_ACCESS: AccessRules = {
  networks: [],
  pathPolicy: false,
  foreignRoots: [],
  registryReaders: null,
  credentials: [],
};

export const ANYONE: Identity = { scheme: 'world', id: 'anyone' };

export function identitiesOf({ digest, previous }: StoredCredential): Identity[] {
  return [digest, ...previous.map((old) => old.digest)].map((id) => ({ scheme: 'digest', id }));
}

export function trustedIdentities({ networks }: AccessRules): Identity[] {
  return networks.map((id) => ({ scheme: 'ip', id }));
}
