import {
  type Allowance,
  type Grant,
  type Identity,
  INSPECTION_GUARD_PATH,
  parentPath,
  Permission,
  POLICY_PATH,
  POLICY_ROOTS,
  Span,
} from '@quorate/protocol';
import type { AclList } from './acl-list';
import type { DataTree } from './data-tree';
import type { Identities } from './identities';
import { NO_NODE } from './node-table';

const POLICY = Span.of(POLICY_PATH);
const GUARD = Span.of(INSPECTION_GUARD_PATH);
const ROOTS = POLICY_ROOTS.map((root) => Span.of(root));
const MATCHES: readonly unknown[] = [undefined, 'subtree', 'node', 'prefix'];

interface Rule extends Omit<Allowance, 'path'> {
  readonly path: Span;
}

interface ParsedGrant {
  readonly identities: readonly Identity[];
  readonly rules: readonly Rule[];
  /** As {@link Span.key} strings. */
  readonly reserved: readonly string[];
}

/** What the policy gives one set of identities. */
export interface Clearance {
  /** It may administer the platform's private root, so the policy does not bind it. */
  readonly exempt: boolean;
  readonly trustedAddress: boolean;
  /** Those of its identities that a grant names. */
  readonly credentials: readonly Identity[];
  readonly byCredential: readonly Rule[];
  readonly byAddress: readonly Rule[];
}

function parseGrant(text: string): ParsedGrant | null {
  try {
    const { identities, allow, reserve = [] } = JSON.parse(text) as Grant;
    const sound =
      identities.every(({ scheme, id }) => typeof scheme === 'string' && typeof id === 'string') &&
      allow.every(
        ({ perms, path, match }) => Number.isInteger(perms) && path.startsWith('/') && MATCHES.includes(match),
      );
    const rules = allow.map(({ perms, path, match }) => ({ perms, match, path: Span.of(path) }));
    return sound ? { identities, rules, reserved: reserve.map((path) => Span.of(path.toString()).key()) } : null;
  } catch {
    return null;
  }
}

function permissionsAt(path: Span, rules: readonly Rule[]): number {
  let granted = 0;
  for (const rule of rules) {
    const covers =
      rule.match === 'prefix'
        ? path.startsWith(rule.path)
        : rule.match === 'node'
          ? path.equals(rule.path)
          : path.isWithin(rule.path);
    if (covers) granted |= rule.perms;
  }
  return granted;
}

function isGoverned(path: Span): boolean {
  for (const root of ROOTS) if (path.isWithin(root)) return true;
  return false;
}

/** The grants at one moment, indexed. */
class Grants {
  readonly byCredential = new Map<string, Rule[]>();
  readonly byNetwork: [network: string, rules: readonly Rule[]][] = [];
  readonly forAnyone: Rule[] = [];
  readonly reserved = new Set<string>();
  readonly clearances = new WeakMap<Identities, Clearance>();

  constructor(grants: Iterable<ParsedGrant>) {
    for (const { identities, rules, reserved } of grants) {
      for (const path of reserved) this.reserved.add(path);
      for (const { scheme, id } of identities) {
        const key = `${scheme}:${id}`;
        if (scheme === 'ip') this.byNetwork.push([id, rules]);
        else if (key === 'world:anyone') this.forAnyone.push(...rules);
        else this.byCredential.getOrInsert(key, []).push(...rules);
      }
    }
  }

  isReserved(path: Span): boolean {
    for (let key = path.key(); key !== '/'; key = parentPath(key)) if (this.reserved.has(key)) return true;
    return false;
  }
}

/** The path policy that {@link POLICY_PATH} declares. All of it follows from the tree, so members agree on it. */
export class Policy {
  /** Rises with every change, for those who keep what they concluded. */
  version = 0;
  private active = false;
  private guardAcl: AclList | null = null;
  private readonly parsed = new Map<string, ParsedGrant>();
  private grants: Grants | null = null;

  constructor(private readonly tree: DataTree) {}

  /** For a tree that was filled without {@link changed}. */
  load(): void {
    const { nodes } = this.tree;
    const top = nodes.find(POLICY);
    this.changed(GUARD);
    for (const node of top === NO_NODE ? [] : nodes.subtree(top)) this.changed(nodes.record(node).path(new Span()));
  }

  concerns(path: Span): boolean {
    return path.isWithin(POLICY) || path.equals(GUARD);
  }

  /** Call after a change to a znode that {@link concerns} it. */
  changed(path: Span): void {
    const { nodes } = this.tree;
    this.version++;
    this.grants = null;
    this.active = nodes.find(POLICY) !== NO_NODE;
    const guard = nodes.find(GUARD);
    this.guardAcl = guard === NO_NODE ? null : this.tree.aclOf(nodes.record(guard));
    if (path.length <= POLICY.length) return;
    const node = nodes.find(path);
    const grant = node === NO_NODE ? null : parseGrant(nodes.record(node).data(new Span()).text());
    if (grant === null) this.parsed.delete(path.key());
    else this.parsed.set(path.key(), grant);
  }

  /** Whether it lets them use any of the `permissions` on the path. */
  allows(identities: Identities, permissions: number, path: Span): boolean {
    if (!this.active || !isGoverned(path)) return true;
    const { exempt, byCredential, byAddress } = this.clearanceOf(identities);
    if (exempt || (permissionsAt(path, byCredential) & permissions) !== 0) return true;
    const granted = permissionsAt(path, byAddress) & permissions;
    return (granted & Permission.Read) !== 0 || (granted !== 0 && !this.grants!.isReserved(path));
  }

  /** Whether both the ACL and the policy let them use one of the `permissions`. */
  permits(identities: Identities, permissions: number, acl: AclList, path: Span): boolean {
    return identities.may(permissions, acl) && this.allows(identities, permissions, path);
  }

  clearanceOf(identities: Identities): Clearance {
    const grants = (this.grants ??= new Grants(this.parsed.values()));
    let clearance = grants.clearances.get(identities);
    if (clearance === undefined) grants.clearances.set(identities, (clearance = this.clear(identities, grants)));
    return clearance;
  }

  /** Whether they may administer the platform's private root. */
  isExempt(identities: Identities): boolean {
    return this.guardAcl !== null && identities.may(Permission.Admin, this.guardAcl);
  }

  private clear(identities: Identities, grants: Grants): Clearance {
    const rulesOf = ({ scheme, id }: Identity): Rule[] | undefined => grants.byCredential.get(`${scheme}:${id}`);
    const networks = grants.byNetwork.filter(([network]) => identities.isIn(network));
    return {
      exempt: identities.isSuper || this.isExempt(identities),
      trustedAddress: networks.length > 0,
      credentials: identities.list.filter(rulesOf),
      byCredential: identities.list.flatMap((identity) => rulesOf(identity) ?? []),
      byAddress: [...grants.forAnyone, ...networks.flatMap(([, rules]) => rules)],
    };
  }
}
