import { EventType, Op, parentPath, type Writer } from '@quorate/protocol';
import type { Chroot } from './connect-string';
import { type Call, plainCall } from './request';

export interface WatchEvent {
  /** Only a persistent watch gets `resync`: it was restored after a reconnect and may have missed changes. */
  readonly type: 'created' | 'deleted' | 'dataChanged' | 'childrenChanged' | 'resync';
  readonly path: string;
}

export type Watcher = (event: WatchEvent) => void;

/** In the order of the lists of setWatches2. */
const KINDS = ['data', 'exist', 'child', 'persistent', 'recursive'] as const;
export type WatchKind = (typeof KINDS)[number];

const EVENTS: Record<number, { type: WatchEvent['type']; oneShot: WatchKind[] } | undefined> = {
  [EventType.NodeCreated]: { type: 'created', oneShot: ['data', 'exist'] },
  [EventType.NodeDeleted]: { type: 'deleted', oneShot: ['data', 'exist', 'child'] },
  [EventType.NodeDataChanged]: { type: 'dataChanged', oneShot: ['data', 'exist'] },
  [EventType.NodeChildrenChanged]: { type: 'childrenChanged', oneShot: ['child'] },
};

/** Far below any server's frame limit, which one frame with every path would exceed on every reconnect. */
const RESTORE_FRAME_BYTES = 128 << 10;

type WatchersByPath = Map<string, Set<Watcher>>;

/** The client's watches, by server path. They outlive connections and sessions. */
export class WatchTable {
  private readonly watchers: Record<WatchKind, WatchersByPath> = {
    data: new Map(),
    exist: new Map(),
    child: new Map(),
    persistent: new Map(),
    recursive: new Map(),
  };

  constructor(private readonly chroot: Chroot) {}

  add(kind: WatchKind, path: string, watcher: Watcher): void {
    this.watchers[kind].getOrInsertComputed(path, () => new Set()).add(watcher);
  }

  remove(kind: WatchKind, path: string, watcher: Watcher): void {
    const watchers = this.watchers[kind].get(path);
    if (watchers?.delete(watcher) && watchers.size === 0) this.watchers[kind].delete(path);
  }

  isWatched(path: string): boolean {
    return KINDS.some((kind) => this.watchers[kind].has(path));
  }

  /**
   * Whether a persistent watch already brings the events that a one-shot watch needs. The server is then not asked
   * for the one-shot watch, because ZooKeeper before 3.9 would let it replace the persistent one.
   */
  covers(kind: 'data' | 'child', path: string): boolean {
    return this.watchers.persistent.has(path) || (kind === 'data' && this.watchers.recursive.has(path));
  }

  dispatch(eventType: number, path: string): void {
    const event = EVENTS[eventType];
    if (event === undefined) return;
    const audience = new Set<Watcher>();
    const include = (kind: WatchKind, watched: string): void =>
      this.watchers[kind].get(watched)?.forEach((watcher) => audience.add(watcher));

    for (const kind of event.oneShot) {
      include(kind, path);
      this.watchers[kind].delete(path);
    }
    include('persistent', path);
    if (event.type !== 'childrenChanged' && this.watchers.recursive.size > 0) {
      for (let watched = path; watched !== '/'; watched = parentPath(watched)) include('recursive', watched);
      include('recursive', '/');
    }
    this.notify(audience, event.type, path);
  }

  /** Servers replay nothing for persistent watches, so their owners must read again. */
  announceGap(): void {
    for (const [path, watchers] of [...this.watchers.persistent, ...this.watchers.recursive]) {
      this.notify(watchers, 'resync', path);
    }
  }

  /** The calls that set every watch on a new connection. One-shot watches fire for changes after `sinceZxid`. */
  restoreCalls(sinceZxid: number, maxRequestBytes: number): Call<void>[] {
    const frameBytes = Math.min(RESTORE_FRAME_BYTES, maxRequestBytes / 2);
    const frames: string[][][] = [];
    let bytes = Infinity;
    KINDS.forEach((kind, list) => {
      for (const path of this.watchers[kind].keys()) {
        const pathBytes = 4 + Buffer.byteLength(path);
        if (bytes + pathBytes > frameBytes) {
          frames.push(KINDS.map(() => []));
          bytes = 0;
        }
        frames[frames.length - 1][list].push(path);
        bytes += pathBytes;
      }
    });
    return frames.map((lists) =>
      plainCall('setWatches', Op.SetWatches2, (writer) => writeLists(writer.long(sinceZxid), lists)),
    );
  }

  /** Through the microtask queue, like replies, so that the application sees both in the server's order. */
  private notify(watchers: Iterable<Watcher>, type: WatchEvent['type'], serverPath: string): void {
    const event = { type, path: this.chroot.fromServer(serverPath) };
    for (const watcher of watchers) queueMicrotask(() => watcher(event));
  }
}

function writeLists(writer: Writer, lists: string[][]): void {
  for (const paths of lists) writer.list(paths, (_, path) => writer.string(path));
}
