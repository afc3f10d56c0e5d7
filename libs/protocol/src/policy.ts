import type { Identity } from './records';

/**
 * ACLs are not inherited, and stock clients create znodes that anyone may write. So while {@link POLICY_PATH} exists, a
 * Quorate server also enforces a policy on the {@link POLICY_ROOTS} and all below them: there, a client may do only
 * what both the ACL and one of its grants allow. Each child of the policy's znode holds a {@link Grant}, as JSON; one
 * that cannot be read gives nothing. Whoever has the ADMIN permission on `/quorate` needs no grant.
 *
 * A client holds the grants that name one of its identities. When it loses a credential that way, its session ends.
 */
export const POLICY_PATH = '/quorate/policy';
export const POLICY_ROOTS: readonly string[] = ['/services', '/config', '/secrets', '/quorate'];

export interface Grant {
  /**
   * As in an ACL. One of the scheme `ip` trusts a network. `world:anyone` counts as an address too, but gets nobody
   * past the lock-out. Any other is a credential.
   */
  readonly identities: readonly Identity[];
  readonly allow: readonly Allowance[];
  /** At and below these paths, a grant that is held by address alone allows no more than reading. */
  readonly reserve?: readonly string[];
}

export interface Allowance {
  /** CREATE and DELETE count for the znode that comes or goes, not for its parent. */
  readonly perms: number;
  readonly path: string;
  /** It covers that znode and all below it by default. A prefix covers every path that starts with the same text. */
  readonly match?: 'subtree' | 'node' | 'prefix';
}
