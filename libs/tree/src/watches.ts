import { ErrorCode, EventType, parentPath, Permission, type Span, Writer, Xid } from '@quorate/protocol';
import type { AclList } from './acl-list';
import type { ChangeListener } from './data-tree';
import type { Identities } from './identities';
import type { Policy } from './policy';

export enum WatchKind {
  Data,
  Children,
  Persistent,
  Recursive,
}

const KINDS = [WatchKind.Data, WatchKind.Children, WatchKind.Persistent, WatchKind.Recursive];
/** Those that ZooKeeper keeps in its table of data watches, which is the one that it lists. */
export const DATA_WATCH_KINDS = [WatchKind.Data, WatchKind.Persistent, WatchKind.Recursive];
const STATE_CONNECTED = 3;

/** A connection, as the watch table sees it. */
export interface Watcher {
  readonly sessionKey: number;
  readonly identities: Identities;
  /** Where frames for the client go. */
  output(): Writer;
  /** It has its share of watches. A client never learns that `restoring` one has failed, unless its connection ends. */
  onWatchRefused(restoring: boolean): void;
  /** Owned by {@link Watches}: the paths watched, by kind, what they weigh, and the last event sent. */
  readonly watched: (Set<string> | undefined)[];
  watchLoad: number;
  lastEvent: number;
  /** The events written to its output, for it to count and reset. */
  newEvents: number;
}

export function writeEvent(out: Writer, type: EventType, path: Span, zxid: number): void {
  const frame = out.beginFrame();
  out.int(Xid.WatchEvent).long(zxid).int(ErrorCode.Ok).int(type).int(STATE_CONNECTED).span(path).endFrame(frame);
}

/** V8 hashes a longer string by its length alone, so a table finds it only by comparing it with all of that length. */
const MAX_HASHED_LENGTH = 16_383;
const UNHASHED_WEIGHT = 4096;

/** A watch counts once more for each 256 bytes of its path, so that a limit on their number bounds their memory. */
function weightOf({ length }: string): number {
  return (length > MAX_HASHED_LENGTH ? UNHASHED_WEIGHT : 1) + (length >> 8);
}

/** The watches of this member's connections. Paths are {@link Span.key} strings. */
export class Watches implements ChangeListener {
  count = 0;
  /** That of the tree that it listens to. */
  policy!: Policy;
  private readonly tables = KINDS.map(() => new Map<string, Set<Watcher>>());
  /** The current event, encoded when its first watcher is found. */
  private readonly event = new Writer();
  private eventNumber = 0;

  constructor(private room: number) {}

  /** Refuses a watcher that would hold more than is left free, so that a greedy one leaves room for the others. */
  add(watcher: Watcher, kind: WatchKind, key: string, restoring = false): boolean {
    const watched = (watcher.watched[kind] ??= new Set());
    if (watched.has(key)) return true;
    const weight = weightOf(key);
    if (watcher.watchLoad + weight > this.room - weight) {
      watcher.onWatchRefused(restoring);
      return false;
    }
    watched.add(key);
    this.charge(watcher, weight);
    this.count++;
    const watchers = this.tables[kind].get(key);
    if (watchers === undefined) this.tables[kind].set(key, new Set([watcher]));
    else watchers.add(watcher);
    return true;
  }

  table(kind: WatchKind): ReadonlyMap<string, ReadonlySet<Watcher>> {
    return this.tables[kind];
  }

  has(watcher: Watcher, kind: WatchKind, key: string): boolean {
    return watcher.watched[kind]?.has(key) === true;
  }

  remove(watcher: Watcher, kind: WatchKind, key: string): void {
    if (watcher.watched[kind]?.delete(key) !== true) return;
    this.charge(watcher, -weightOf(key));
    this.count--;
    const watchers = this.tables[kind].get(key)!;
    watchers.delete(watcher);
    if (watchers.size === 0) this.tables[kind].delete(key);
  }

  removeAll(watcher: Watcher): void {
    for (const kind of KINDS) for (const key of watcher.watched[kind] ?? []) this.remove(watcher, kind, key);
  }

  nodeChanged(type: EventType, path: Span, acl: AclList, zxid: number): void {
    if (this.count === 0) return;
    this.eventNumber++;
    this.event.clear();
    const key = path.key();
    const ofChildren = type === EventType.NodeChildrenChanged;
    if (!ofChildren) this.fire(WatchKind.Data, key, type, path, acl, zxid);
    if (ofChildren || type === EventType.NodeDeleted) this.fire(WatchKind.Children, key, type, path, acl, zxid);
    this.fire(WatchKind.Persistent, key, type, path, acl, zxid);
    if (ofChildren || this.tables[WatchKind.Recursive].size === 0) return;
    for (let ancestor = key; ; ancestor = parentPath(ancestor)) {
      this.fire(WatchKind.Recursive, ancestor, type, path, acl, zxid);
      if (ancestor === '/') return;
    }
  }

  private charge(watcher: Watcher, weight: number): void {
    watcher.watchLoad += weight;
    this.room -= weight;
  }

  private fire(kind: WatchKind, key: string, type: EventType, path: Span, acl: AclList, zxid: number): void {
    const watchers = this.tables[kind].get(key);
    if (watchers === undefined) return;
    const oneShot = kind === WatchKind.Data || kind === WatchKind.Children;
    if (oneShot) {
      this.tables[kind].delete(key);
      this.count -= watchers.size;
    }
    const { event } = this;
    if (event.length === 0) writeEvent(event, type, path, zxid);
    for (const watcher of watchers) {
      if (oneShot) {
        watcher.watched[kind]!.delete(key);
        this.charge(watcher, -weightOf(key));
      }
      // A connection gets one frame per event, however many of its watches match.
      if (watcher.lastEvent === this.eventNumber) continue;
      if (!this.policy.permits(watcher.identities, Permission.Read, acl, path)) continue;
      watcher.lastEvent = this.eventNumber;
      watcher.newEvents++;
      watcher.output().copy(event.memory, 0, event.length);
    }
  }
}
