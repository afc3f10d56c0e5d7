import { type Client, deniedError, hasCode, TreeCache, type TreeChange } from '@quorate/client';
import { ConfigSnapshot } from './config-snapshot';
import { LayerTracker } from './layer-tracker';
import { CONFIG_ROOT } from './layout/names';
import { type ErrorHandler, Listeners } from './listeners';

export interface ConfigChange {
  /** The keys whose effective value was added, changed or removed, sorted. */
  readonly keys: readonly string[];
  readonly previous: ConfigSnapshot;
}

/** An app's config across its layers, kept up to date. In an outage it keeps the last snapshot that it had. */
export class LiveConfig {
  private readonly trackers: readonly LayerTracker[];
  private snapshot: ConfigSnapshot;
  private readonly listeners: Listeners<[ConfigSnapshot, ConfigChange]>;
  /** The paths that have changed since the snapshot. They pile up only while a znode cannot be read. */
  private readonly changed = new Set<string>();
  private cache: TreeCache | undefined;

  private constructor(
    contexts: readonly string[],
    private readonly onError: ErrorHandler,
  ) {
    this.trackers = contexts.map((context) => new LayerTracker(context));
    this.snapshot = this.takeSnapshot();
    this.listeners = new Listeners(onError);
  }

  /** @internal */
  static async open(client: Client, contexts: readonly string[], onError: ErrorHandler): Promise<LiveConfig> {
    const config = new LiveConfig(contexts, onError);
    const paths = config.trackers.map(({ path }) => path);
    const onChange = (changes: readonly TreeChange[], cache: TreeCache): void => config.apply(changes, cache);
    config.cache = await TreeCache.open(client, paths, { atomic: true, onChange });
    try {
      const [denied] = config.cache.denied;
      if (denied !== undefined) throw deniedError(denied);
      if (config.cache.nodes.size === 0) await assertReadable(client, CONFIG_ROOT);
      return config;
    } catch (error) {
      config.cache.close();
      throw error;
    }
  }

  /** Read several keys from one snapshot, and they are all of the same release. */
  get current(): ConfigSnapshot {
    return this.snapshot;
  }

  /** Whether the snapshot may be out of date, because the ensemble cannot be reached or a key cannot be read. */
  get stale(): boolean {
    return this.cache === undefined || this.cache.stale || this.cache.denied.size > 0;
  }

  /** Calls the listener once for each release that changes an effective value. Returns the function that unsubscribes. */
  onChange(listener: (config: ConfigSnapshot, change: ConfigChange) => unknown): () => void {
    return this.listeners.add(listener);
  }

  private takeSnapshot(): ConfigSnapshot {
    return new ConfigSnapshot(this.trackers.map(({ layer }) => layer));
  }

  private apply(changes: readonly TreeChange[], cache: TreeCache): void {
    for (const { path } of changes) this.changed.add(path);
    const [denied] = cache.denied;
    if (denied !== undefined) {
      if (this.cache !== undefined) this.onError(deniedError(denied));
      return;
    }
    const candidates = this.trackers.flatMap((tracker) => tracker.update(cache, this.changed));
    this.changed.clear();
    const previous = this.snapshot;
    this.snapshot = this.takeSnapshot();
    if (this.cache === undefined) return;
    const keys = [...new Set(candidates)].filter((key) => previous.get(key) !== this.snapshot.get(key)).sort();
    if (keys.length > 0) this.listeners.emit(this.snapshot, { keys, previous });
  }
}

/** A client that is shut out would otherwise take its config for empty, and never hear of the first release. */
async function assertReadable(client: Client, path: string): Promise<void> {
  try {
    await client.getData(path);
  } catch (error) {
    if (!hasCode(error, 'NoNode')) throw hasCode(error, 'NoAuth') ? deniedError(path) : error;
  }
}
