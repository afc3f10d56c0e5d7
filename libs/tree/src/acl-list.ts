import { type Acl, readAcl, Reader, Span, writeAcl, Writer } from '@quorate/protocol';
import { hashBytes } from './hash';

/** An ACL as nodes store it: valid, without duplicates, and with `auth` entries replaced. */
export class AclList {
  readonly encoded: Span;
  readonly hash: number;
  /** What everybody may do, which settles most checks. */
  readonly worldPermissions: number;

  constructor(readonly entries: readonly Acl[]) {
    this.encoded = Span.of(writeAcl(new Writer(64), entries).take());
    this.hash = hashBytes(this.encoded.memory, 0, this.encoded.length, 0);
    this.worldPermissions = entries.reduce((sum, { scheme, perms }) => (scheme === 'world' ? sum | perms : sum), 0);
  }
}

/** Each distinct ACL once, for as long as a node uses it. Nodes refer to it by an id that is local to the member. */
export class AclTable {
  private readonly lists: (AclList | undefined)[] = [];
  private readonly users: number[] = [];
  private readonly ids = new Map<string, number>();
  private readonly vacantIds: number[] = [];
  private lastFound = 0;

  get(id: number): AclList {
    return this.lists[id]!;
  }

  /** The stored list with exactly this encoding. */
  find(encoded: Span): AclList | undefined {
    const id = this.idOf(encoded);
    return id === undefined ? undefined : this.lists[id];
  }

  acquire(encoded: Span): number {
    const id = this.idOf(encoded) ?? this.add(new AclList(readAcl(Reader.of(encoded.subarray()))));
    this.users[id]++;
    return id;
  }

  release(id: number): void {
    if (--this.users[id] > 0) return;
    this.ids.delete(this.get(id).encoded.key());
    this.lists[id] = undefined;
    this.vacantIds.push(id);
  }

  /** A list is known by its own encoding. ZooKeeper's files may spell the same one otherwise, as with a null id. */
  private add(list: AclList): number {
    const id = this.idOf(list.encoded) ?? this.vacantIds.pop() ?? this.lists.length;
    if (this.lists[id] !== undefined) return id;
    this.lists[id] = list;
    this.users[id] = 0;
    this.ids.set(list.encoded.key(), id);
    return id;
  }

  private idOf(encoded: Span): number | undefined {
    const last = this.lists[this.lastFound]?.encoded;
    if (last?.equals(encoded) === true) return this.lastFound;
    const id = this.ids.get(encoded.key());
    this.lastFound = id ?? this.lastFound;
    return id;
  }
}
