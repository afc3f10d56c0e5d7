import { type Client, deniedError, hasCode, TreeCache, type TreeChange } from '@quorate/client';
import { type ConfigLayer, ConfigSnapshot } from './config-snapshot';
import { cachedContext, contextPath, contextState } from './layout/contexts';
import { CONFIG_ROOT } from './layout/names';
import { asError, type ErrorHandler, Listeners } from './listeners';

export interface ConfigChange {
  /** The keys whose effective value was added, changed or removed, sorted. */
  readonly keys: readonly string[];
  readonly previous: ConfigSnapshot;
}

/** An app's config across its layers, kept up to date. In an outage it keeps the last snapshot that it had. */
export class LiveConfig {
  private layers: readonly ConfigLayer[];
  private snapshot: ConfigSnapshot;
  private readonly listeners: Listeners<[ConfigSnapshot, ConfigChange]>;
  /** The paths of the contexts that have changed since the snapshot. */
  private readonly changed = new Set<string>();
  /** Why the latest changes are not in the snapshot. */
  private failure: Error | null = null;
  private cache: TreeCache | undefined;

  private constructor(
    contexts: readonly string[],
    private readonly onError: ErrorHandler,
  ) {
    this.layers = contexts.map((context) => ({ context, state: contextState(contextPath(context), new Map()) }));
    this.snapshot = new ConfigSnapshot(this.layers);
    this.listeners = new Listeners(onError);
  }

  /** @internal */
  static async open(client: Client, contexts: readonly string[], onError: ErrorHandler): Promise<LiveConfig> {
    const config = new LiveConfig(contexts, onError);
    const paths = config.layers.map(({ state }) => state.path);
    const onChange = (changes: readonly TreeChange[], cache: TreeCache): void => config.apply(changes, cache);
    config.cache = await TreeCache.open(client, paths, { atomic: true, onChange });
    try {
      if (config.failure !== null) throw config.failure;
      if (config.cache.nodes.size === 0) await assertReadable(client, CONFIG_ROOT);
      return config;
    } catch (error) {
      config.close();
      throw error;
    }
  }

  /** Read several keys from one snapshot, and they are all of the same release. */
  get current(): ConfigSnapshot {
    return this.snapshot;
  }

  /** Whether the snapshot may be out of date, because the ensemble cannot be reached or a key cannot be read. */
  get stale(): boolean {
    return this.cache === undefined || this.cache.stale || this.failure !== null;
  }

  /** Calls the listener once for each release that changes an effective value. Returns the function that unsubscribes. */
  onChange(listener: (config: ConfigSnapshot, change: ConfigChange) => unknown): () => void {
    return this.listeners.add(listener);
  }

  /** @internal */
  close(): void {
    this.cache?.close();
  }

  private apply(changes: readonly TreeChange[], cache: TreeCache): void {
    for (const { path } of changes) this.changed.add(path.split('/', 3).join('/'));
    const before = this.layers;
    try {
      this.layers = before.map((layer) => {
        const { path } = layer.state;
        return this.changed.has(path) ? { context: layer.context, state: cachedContext(cache, path) } : layer;
      });
    } catch (error) {
      this.failure = asError(error);
      if (this.cache !== undefined) this.onError(this.failure);
      return;
    }
    this.failure = null;
    this.changed.clear();

    const previous = this.snapshot;
    this.snapshot = new ConfigSnapshot(this.layers);
    const candidates = new Set(this.layers.flatMap((layer, index) => differingKeys(before[index], layer)));
    const keys = [...candidates].filter((key) => previous.get(key) !== this.snapshot.get(key)).sort();
    if (keys.length > 0) this.listeners.emit(this.snapshot, { keys, previous });
  }
}

function differingKeys({ state: before }: ConfigLayer, { state: after }: ConfigLayer): string[] {
  if (before === after) return [];
  const keys: string[] = [];
  for (const [key, value] of after.values) if (before.values.get(key) !== value) keys.push(key);
  for (const key of before.values.keys()) if (!after.values.has(key)) keys.push(key);
  return keys;
}

/** A client that is shut out would otherwise take its config for empty, and never hear of the first release. */
async function assertReadable(client: Client, path: string): Promise<void> {
  try {
    await client.getData(path);
  } catch (error) {
    if (!hasCode(error, 'NoNode')) throw hasCode(error, 'NoAuth') ? deniedError(path) : error;
  }
}
