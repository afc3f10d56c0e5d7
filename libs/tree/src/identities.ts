import { type Acl, type Identity, Permission, Reader, Span, Writer } from '@quorate/protocol';
import ipaddr from 'ipaddr.js';
import { AclList } from './acl-list';

/** Each `auth` entry becomes all of the caller's identities, so a small ACL could otherwise grow without bound. */
const MAX_EXPANDED_BYTES = 1 << 20;

type Network = [address: ipaddr.IPv4 | ipaddr.IPv6, bits: number];

function parseNetwork(id: string): Network | null {
  const [, written = '', bits] = /^([^/]{1,100})(?:\/(\d{1,3}))?$/.exec(id) ?? [];
  // To ZooKeeper a leading zero means nothing, where ipaddr.js would take it for octal.
  const host = written.replace(/(?<=^|\.)0+(?=\d)/g, '');
  if (!ipaddr.IPv4.isValidFourPartDecimal(host) && !ipaddr.IPv6.isValid(host)) return null;
  const address = ipaddr.parse(host);
  const width = address.kind() === 'ipv4' ? 32 : 128;
  return Number(bits ?? width) <= width ? [address, Number(bits ?? width)] : null;
}

function isInNetwork(host: string, id: string): boolean {
  const [address] = parseNetwork(host) ?? [];
  const network = parseNetwork(id);
  return network !== null && address?.kind() === network[0].kind() && address.match(network);
}

function matches(scheme: string, ownId: string, entryId: string): boolean {
  return scheme === 'ip' ? isInNetwork(ownId, entryId) : ownId === entryId || (scheme === 'sasl' && ownId === 'super');
}

function isValidEntry({ scheme, id }: Acl, extraSchemes: readonly string[]): boolean {
  if (extraSchemes.includes(scheme)) return true;
  if (scheme === 'world') return id === 'anyone';
  if (scheme === 'digest') return /^[^:]*:[^:]+:*$/.test(id);
  return scheme === 'ip' && parseNetwork(id) !== null;
}

/** Who a connection has shown itself to be. Immutable, so that what an ACL grants it can be remembered. */
export class Identities {
  readonly encoded: Span;
  private granted: WeakMap<AclList, number> | undefined;

  constructor(readonly list: readonly Identity[]) {
    this.encoded = Span.of(new Writer(32).list(list, (out, { scheme, id }) => out.string(scheme).string(id)).take());
  }

  static decode(encoded: Span): Identities {
    return new Identities(Reader.of(encoded.subarray()).list((from) => ({ scheme: from.string(), id: from.string() })));
  }

  get isSuper(): boolean {
    return this.list.some(({ scheme }) => scheme === 'super');
  }

  has(identity: Identity): boolean {
    return this.list.some(({ scheme, id }) => scheme === identity.scheme && id === identity.id);
  }

  isIn(network: string): boolean {
    return this.list.some(({ scheme, id }) => scheme === 'ip' && isInNetwork(id, network));
  }

  with(added: Identity): Identities {
    return this.has(added) ? this : new Identities([...this.list, added]);
  }

  /** Whether the ACL grants any of the `permissions`. */
  may(permissions: number, acl: AclList): boolean {
    if ((acl.worldPermissions & permissions) !== 0) return true;
    let granted = (this.granted ??= new WeakMap()).get(acl);
    if (granted === undefined) this.granted.set(acl, (granted = this.grantedBy(acl)));
    return (granted & permissions) !== 0;
  }

  /** Turns a requested ACL into the one to store, or null if it is invalid. */
  resolve(requested: readonly Acl[], extraSchemes: readonly string[]): AclList | null {
    const distinct = new Map(requested.map((entry) => [`${entry.perms} ${entry.scheme} ${entry.id}`, entry]));
    const authenticated = this.list.filter(({ scheme }) => scheme !== 'ip' && scheme !== 'super');
    const expansions = [...distinct.values()].filter(({ scheme }) => scheme === 'auth').length;
    if (expansions * this.encoded.length > MAX_EXPANDED_BYTES) return null;
    const entries: Acl[] = [];
    for (const entry of distinct.values()) {
      if (entry.scheme === 'auth' ? authenticated.length === 0 : !isValidEntry(entry, extraSchemes)) return null;
      if (entry.scheme === 'auth') entries.push(...authenticated.map((who) => ({ perms: entry.perms, ...who })));
      else entries.push(entry);
    }
    return entries.length > 0 ? new AclList(entries) : null;
  }

  private grantedBy(acl: AclList): number {
    if (this.isSuper) return Permission.All;
    let granted = 0;
    for (const { scheme, id } of this.list) {
      for (const entry of acl.entries) {
        if (entry.scheme === scheme && matches(scheme, id, entry.id)) granted |= entry.perms;
      }
    }
    return granted;
  }
}
