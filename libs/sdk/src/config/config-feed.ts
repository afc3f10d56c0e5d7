import { type Client, deniedError, hasCode, TreeCache, type TreeChange } from '@quorate/client';
import { SHARED_APP, splitContext } from '../layout/contexts';
import { CONFIG_ROOT } from '../layout/names';
import type { ErrorHandler } from '../listeners';
import type { Login } from '../login';
import { ContextFollower, type Published, type SecretAccess } from './context-follower';

export interface FeedSettings {
  readonly contexts: readonly string[];
  readonly login: Login;
  readonly onError: ErrorHandler;
}

function accessTo(context: string, { auth, app }: Login): SecretAccess {
  if (auth.length === 0) return 'none';
  return app !== null && [app, SHARED_APP].includes(splitContext(context).app) ? 'required' : 'optional';
}

/**
 * What is published for an app's layers. One atomic cache covers them all with their secrets and canaries, so it only
 * ever shows whole multis.
 */
export class ConfigFeed {
  /** Highest layer first. */
  published: readonly Published[] = [];
  /** Called after each change of `published`. */
  onChange: (() => void) | undefined;
  private readonly followers: readonly ContextFollower[];
  /** The paths that have changed since `published`. They pile up only while a znode cannot be read. */
  private readonly changed = new Set<string>();
  private denied: string | undefined;
  private cache!: TreeCache;

  private constructor(private readonly settings: FeedSettings) {
    this.followers = settings.contexts.map(
      (context) => new ContextFollower(context, accessTo(context, settings.login)),
    );
  }

  static async open(client: Client, settings: FeedSettings): Promise<ConfigFeed> {
    const feed = new ConfigFeed(settings);
    const roots = feed.followers.flatMap((follower) => follower.roots);
    feed.cache = await TreeCache.open(client, roots, { atomic: true, onChange: feed.apply });
    try {
      if (feed.denied !== undefined) throw deniedError(feed.denied);
      if (feed.cache.nodes.size === 0 && settings.login.app === null) await assertReadable(client, CONFIG_ROOT);
      return feed;
    } catch (error) {
      feed.close();
      throw error;
    }
  }

  get stale(): boolean {
    return this.cache.stale || this.denied !== undefined;
  }

  close(): void {
    this.cache.close();
  }

  private readonly apply = (changes: readonly TreeChange[], cache: TreeCache, afterGap: boolean): void => {
    const { followers } = this;
    for (const { path } of changes) this.changed.add(path);
    this.denied = [...cache.denied].find((path) => !followers.some((follower) => follower.canSpare(path)));
    if (this.denied !== undefined) {
      if (this.onChange !== undefined) this.settings.onError(deniedError(this.denied));
      return;
    }
    const changed = [...this.changed];
    this.changed.clear();
    for (const follower of followers) follower.update(cache, changed);
    // A full read finds the secrets, or that they are denied, or that someone has deleted them.
    if (!afterGap && followers.some(({ lacksSecrets }) => lacksSecrets)) return cache.refresh();
    this.published = followers.map(({ published }) => published);
    this.onChange?.();
  };
}

/** A client that is shut out would otherwise take its config for empty, and never hear of the first release. */
async function assertReadable(client: Client, path: string): Promise<void> {
  try {
    await client.getData(path);
  } catch (error) {
    if (!hasCode(error, 'NoNode')) throw hasCode(error, 'NoAuth') ? deniedError(path) : error;
  }
}
