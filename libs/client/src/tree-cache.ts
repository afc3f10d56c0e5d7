import type { Timer } from '@quorate/host';
import { parentPath } from '@quorate/protocol';
import type { Client, PersistentWatch } from './client';
import { ClientError } from './errors';
import type { NodeData } from './operations';
import { ignore } from './request';
import { find, type Finding, walk } from './trees';
import type { WatchEvent } from './watches';

/** `before` is undefined for a znode that appeared, and `after` for one that went or can no longer be read. */
export interface TreeChange {
  readonly path: string;
  readonly before: NodeData | undefined;
  readonly after: NodeData | undefined;
}

export interface TreeCacheOptions {
  /** How many levels below a root to keep. Default: all. */
  depth?: number;
  /** Which znodes below the roots to keep. It must refuse the descendants of one that it refuses. Default: all. */
  include?: (path: string) => boolean;
  /** The znodes whose deletion must never show before the rest of its transaction. It costs one more read at most. */
  deletedLast?: (path: string) => boolean;
  /** Show only states that the ensemble really had, never half of a multi. Unceasing writes then delay updates. */
  atomic?: boolean;
  /**
   * Called after each update, and after each full read even if that changed nothing. The first call comes before
   * `open` resolves, with every znode. `afterGap` tells that a full read found the changes, and not a watch.
   */
  onChange?: (changes: readonly TreeChange[], cache: TreeCache, afterGap: boolean) => void;
}

/** How soon to read again after a failure, or a znode that was denied. */
const RETRY_MS = 2000;
/** After this long without an event, the roots are read to see that they still may be. */
const ACCESS_CHECK_MS = 30_000;

const NO_NAMES: ReadonlySet<string> = new Set();

interface Waiter {
  resolve(): void;
  reject(error: unknown): void;
}

/**
 * A live copy of one or more subtrees, which need not exist. It reads only the znodes that change, and everything
 * after a reconnect. A znode's Stat is as of its own last change, so its fields about children may be behind.
 */
export class TreeCache {
  private readonly cached = new Map<string, NodeData>();
  private readonly names = new Map<string, Set<string>>();
  private readonly deniedPaths = new Set<string>();
  private readonly watches: PersistentWatch[] = [];
  private readonly depth: number;
  /** Changed since they were last asked for. */
  private readonly dirty = new Set<string>();
  /** Read, and not shown yet. */
  private readonly staged = new Map<string, Finding>();
  /** The deletions that the last update left staged. */
  private heldBack = new Set<string>();
  private readonly waiters: Waiter[] = [];
  private needsFullRead = true;
  private showsFullRead = false;
  private phase: 'opening' | 'idle' | 'reading' | 'closed' = 'opening';
  private retry: Timer | undefined;
  private readonly unsubscribe: () => void;

  private constructor(
    private readonly client: Client,
    private readonly roots: readonly string[],
    private readonly options: TreeCacheOptions,
  ) {
    this.depth = options.depth ?? Infinity;
    this.unsubscribe = client.onStateChange((state) => state === 'closed' && this.close());
  }

  /** Resolves once everything has been read. */
  static async open(
    client: Client,
    roots: string | readonly string[],
    options: TreeCacheOptions = {},
  ): Promise<TreeCache> {
    const cache = new TreeCache(client, [roots].flat(), options);
    try {
      await Promise.all(cache.roots.map((root) => cache.watchRoot(root)));
      cache.phase = 'idle';
      await cache.nextUpdate();
      return cache;
    } catch (error) {
      cache.close();
      throw error;
    }
  }

  /** By path. */
  get nodes(): ReadonlyMap<string, NodeData> {
    return this.cached;
  }

  /** The znodes that exist, but whose ACL shuts this client out. */
  get denied(): ReadonlySet<string> {
    return this.deniedPaths;
  }

  /** Whether changes may have been missed: the connection is down, or the read that follows it is not done. */
  get stale(): boolean {
    return this.phase === 'closed' || this.client.state !== 'connected' || !this.showsFullRead;
  }

  /** The names of a znode's children, denied ones included. */
  children(path: string): ReadonlySet<string> {
    return this.names.get(path) ?? NO_NAMES;
  }

  /** Resolves once the cache shows every write that was acknowledged, to anyone, before this call. */
  async sync(): Promise<void> {
    await this.client.sync();
    if (this.phase !== 'idle' || this.hasWork) await this.nextUpdate();
  }

  /** Reads everything again, for a caller who finds that it has missed a change, as a denied client does. */
  refresh(): void {
    this.distrust();
    this.start();
  }

  close(): void {
    this.phase = 'closed';
    this.unsubscribe();
    this.retry?.cancel();
    for (const watch of this.watches.splice(0)) watch.close();
    for (const waiter of this.waiters.splice(0)) waiter.reject(closedError());
  }

  private get hasWork(): boolean {
    return this.needsFullRead || this.dirty.size > 0;
  }

  private async watchRoot(root: string): Promise<void> {
    const watch = await this.client.watch(root, (event) => this.onEvent(root, event), { recursive: true });
    if (this.phase === 'closed') watch.close();
    else this.watches.push(watch);
  }

  private onEvent(root: string, { type, path }: WatchEvent): void {
    if (type === 'resync') this.distrust();
    else if (levelOf(path) - levelOf(root) <= this.depth && this.options.include?.(path) !== false)
      this.dirty.add(path);
    this.start();
  }

  private distrust(): void {
    this.needsFullRead = true;
    this.showsFullRead = false;
  }

  private nextUpdate(): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.phase === 'closed') throw closedError();
      this.waiters.push({ resolve, reject });
      this.start();
    });
  }

  private start(): void {
    if (this.phase !== 'idle') return;
    this.phase = 'reading';
    // Deferred, so that the events that came together are read together.
    queueMicrotask(() => void this.run());
  }

  /**
   * Every event precedes any reply that shows its change. So when all reads are answered and no event is left over,
   * what has been read is exactly the tree as of the last reply.
   */
  private async run(): Promise<void> {
    this.retry?.cancel();
    let failed = false;
    let servedBefore = 0;
    while (this.phase === 'reading' && !failed && (this.hasWork || this.waiters.length > 0)) {
      const served = this.waiters.length;
      try {
        await this.read();
      } catch (error) {
        failed = true;
        this.distrust();
        for (const waiter of this.waiters.splice(0)) waiter.reject(error);
      }
      if (this.phase !== 'reading' || failed || (this.options.atomic && this.hasWork)) continue;
      this.show();
      // What is held back now shows after the next read, and its waiters wait for that.
      const done = this.waiters.splice(0, this.heldBack.size === 0 ? served : servedBefore);
      servedBefore = served - done.length;
      for (const waiter of done) waiter.resolve();
    }
    if (this.phase !== 'reading') return;
    this.phase = 'idle';
    this.checkLater(failed || this.deniedPaths.size > 0 ? RETRY_MS : ACCESS_CHECK_MS);
  }

  private checkLater(delayMs: number): void {
    if (this.client.state === 'closed') return;
    this.retry = this.client.host.clock.after(delayMs, () => {
      if (this.needsFullRead) this.start();
      // If the connection is at fault, the next one brings a full read.
      else this.checkAccess().catch(ignore);
    });
  }

  /** A change of ACL fires no watch, and a client that it shuts out just stops getting events. */
  private async checkAccess(): Promise<void> {
    const paths = [...this.roots, ...this.deniedPaths];
    const findings = await Promise.all(paths.map((path) => find(this.client, path)));
    if (paths.some((path, index) => this.deniedPaths.has(path) !== (findings[index] === 'denied'))) this.distrust();
    this.start();
  }

  private async read(): Promise<void> {
    const paths = [...this.dirty];
    this.dirty.clear();
    if (!this.needsFullRead) {
      const findings = await Promise.all(paths.map((path) => find(this.client, path)));
      paths.forEach((path, index) => this.staged.set(path, findings[index]));
      for (const path of paths) this.heldBack.delete(path);
      return;
    }
    this.needsFullRead = false;
    const found = new Map<string, Finding>();
    await Promise.all(this.roots.map((root) => walk(this.client, root, this.depth, found, this.options.include)));
    this.heldBack.clear();
    this.staged.clear();
    for (const path of [...this.cached.keys(), ...this.deniedPaths]) this.staged.set(path, 'missing');
    for (const [path, finding] of found) this.staged.set(path, finding);
  }

  private show(): void {
    const changes: TreeChange[] = [];
    const heldBack = new Set<string>();
    for (const [path, finding] of this.staged) {
      const before = this.cached.get(path);
      if (before !== undefined && finding === 'missing' && this.mustHoldBack(path)) {
        heldBack.add(path);
        continue;
      }
      const after = typeof finding === 'string' ? undefined : finding;
      if (isSame(before, after) && this.deniedPaths.has(path) === (finding === 'denied')) continue;
      this.store(path, finding);
      changes.push({ path, before, after });
    }
    this.staged.clear();
    for (const path of heldBack) this.staged.set(path, 'missing');
    this.heldBack = heldBack;
    const wasStale = !this.showsFullRead;
    this.showsFullRead = !this.needsFullRead;
    if (changes.length === 0 && !wasStale) return;
    try {
      this.options.onChange?.(changes, this, wasStale);
    } catch (error) {
      // Uncaught, like any listener's, but the cache stays whole.
      queueMicrotask(() => {
        throw error;
      });
    }
  }

  /** The rest of its transaction was announced before the deletion was read, so the next read covers it. */
  private mustHoldBack(path: string): boolean {
    return this.hasWork && !this.heldBack.has(path) && this.options.deletedLast?.(path) === true;
  }

  private store(path: string, finding: Finding): void {
    if (typeof finding === 'string') this.cached.delete(path);
    else this.cached.set(path, finding);
    if (finding === 'denied') this.deniedPaths.add(path);
    else this.deniedPaths.delete(path);
    if (path === '/') return;

    const parent = parentPath(path);
    const name = path.slice(path.lastIndexOf('/') + 1);
    const siblings = this.names.get(parent) ?? new Set();
    if (finding === 'missing') siblings.delete(name);
    else siblings.add(name);
    if (siblings.size === 0) this.names.delete(parent);
    else this.names.set(parent, siblings);
  }
}

/** The time counts too, since zxids start over on an ensemble that was set up anew. */
function isSame(before: NodeData | undefined, after: NodeData | undefined): boolean {
  return before?.stat.mzxid === after?.stat.mzxid && before?.stat.mtime === after?.stat.mtime;
}

function levelOf(path: string): number {
  return path === '/' ? 0 : path.split('/').length - 1;
}

function closedError(): ClientError {
  return new ClientError('Closed', 'The tree cache is closed');
}
