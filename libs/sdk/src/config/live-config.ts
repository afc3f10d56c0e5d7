import { isDeepStrictEqual } from 'node:util';
import { type Client, isConnectionError } from '@quorate/client';
import type { DiskStore } from '../disk-store';
import type { AckRecord } from '../layout/acks';
import { isSelected, withCanary } from '../layout/canaries';
import { contextName, layersOf } from '../layout/contexts';
import type { ConfigLayer } from '../layout/layers';
import { asError, type ErrorHandler, Listeners } from '../listeners';
import type { Login } from '../login';
import { onceConnected } from '../once-connected';
import { Acknowledger } from './acknowledger';
import { ConfigFeed } from './config-feed';
import { ConfigSnapshot, SECRET_ADVICE } from './config-snapshot';
import type { OwnInstance } from './own-instance';
import { SavedConfig } from './saved-config';
import { checkSchema, type ConfigSchema, judge } from './schema';

export interface ConfigChange<Typed = unknown> {
  /** The keys whose effective value was added, changed or removed, sorted. */
  readonly keys: readonly string[];
  readonly previous: ConfigSnapshot<Typed>;
}

/** @internal */
export interface ConfigSettings<Typed> {
  readonly app: string;
  readonly profile: string | null;
  readonly schema: ConfigSchema<Typed> | undefined;
  readonly instance: OwnInstance;
  readonly login: Login;
  readonly store: DiskStore | null;
  readonly onError: ErrorHandler;
}

/** What to do about the config that is published. */
interface Choice<Typed> {
  /** Undefined if the schema refuses the stable release, and no canary mends it. */
  readonly snapshot: ConfigSnapshot<Typed> | undefined;
  readonly rejected: AckRecord['rejected'];
}

/** An app's config across its layers, kept up to date. In an outage, or after a bad release, it keeps its snapshot. */
export class LiveConfig<Typed = unknown> {
  private snapshot!: ConfigSnapshot<Typed>;
  private rejected: AckRecord['rejected'] = null;
  /** Whether the snapshot is of the last that the feed gave, and not the last good one. */
  private isPublished = false;
  private feed: ConfigFeed | undefined;
  private isFollowing = false;
  private hasNews = false;
  private readonly context: string;
  private readonly listeners: Listeners<[ConfigSnapshot<Typed>, ConfigChange<Typed>]>;
  private readonly saved: SavedConfig | null;
  private acknowledger: Acknowledger | undefined;

  private constructor(
    private readonly client: Client,
    private readonly settings: ConfigSettings<Typed>,
  ) {
    const { app, profile, store, login, onError } = settings;
    this.context = contextName(app, profile);
    this.listeners = new Listeners(onError);
    this.saved = store && new SavedConfig(store, client.host.clock, this.context, login);
  }

  /** @internal */
  static async open<Typed>(client: Client, settings: ConfigSettings<Typed>): Promise<LiveConfig<Typed>> {
    checkSchema(settings.schema);
    const config = new LiveConfig(client, settings);
    const isCutOff = client.server === null && client.state !== 'closed';
    if (!isCutOff || !(await config.loadSaved())) {
      try {
        await config.start();
        return config;
      } catch (error) {
        if (!isConnectionError(error) || !(await config.loadSaved())) throw error;
      }
    }
    void onceConnected(client, () => config.start(), settings.onError);
    return config;
  }

  /** Read several keys from one snapshot, and they are all of the same release. */
  get current(): ConfigSnapshot<Typed> {
    return this.snapshot;
  }

  /** Whether the snapshot may be out of date: the ensemble cannot be reached or read, or its config was rejected. */
  get stale(): boolean {
    return !this.isPublished || this.feed === undefined || this.feed.stale;
  }

  /** Why the schema refuses the newest release or canary, or null if it does not. */
  get rejection(): string | null {
    return this.rejected?.reason ?? null;
  }

  /**
   * Calls the listener once for each release that changes an effective value, and at once for what has changed `since`
   * an earlier snapshot. Returns the function that unsubscribes.
   */
  onChange(
    listener: (config: ConfigSnapshot<Typed>, change: ConfigChange<Typed>) => unknown,
    since = this.snapshot,
  ): () => void {
    const keys = this.snapshot.keysChangedSince(since);
    if (keys.length > 0) this.listeners.call(listener, this.snapshot, { keys, previous: since });
    return this.listeners.add(listener);
  }

  private async loadSaved(): Promise<boolean> {
    const layers = await this.saved?.load();
    const snapshot = layers && (await judge(layers, this.settings.schema)).snapshot;
    if (snapshot) this.show(snapshot);
    return Boolean(snapshot);
  }

  private async start(): Promise<void> {
    const { app, profile, login, instance, onError } = this.settings;
    const feed = await ConfigFeed.open(this.client, { contexts: layersOf(app, profile), login, onError });
    const follow = (): void => void this.follow(feed);
    this.isFollowing = true;
    feed.onChange = follow;
    const unsubscribe = instance.listeners.add(follow);
    const choice = await this.choose(feed);
    if ((choice.snapshot ?? this.snapshot) === undefined && !(await this.loadSaved())) {
      feed.close();
      unsubscribe();
      throw new Error(`The config of ${this.context} does not fit the schema. ${choice.rejected?.reason}`);
    }
    this.feed = feed;
    this.adopt(choice);
    this.isFollowing = false;
    if (this.hasNews) follow();
  }

  /** A schema may take its time. One judgement runs at a time, so that snapshots come in the order of the releases. */
  private async follow(feed: ConfigFeed): Promise<void> {
    this.hasNews = true;
    if (this.isFollowing) return;
    this.isFollowing = true;
    while (this.hasNews) {
      this.hasNews = false;
      try {
        this.adopt(await this.choose(feed));
      } catch (error) {
        this.settings.onError(asError(error));
      }
    }
    this.isFollowing = false;
  }

  /** An instance that rejects a canary goes on following the stable releases. */
  private async choose({ published }: ConfigFeed): Promise<Choice<Typed>> {
    const { schema, instance } = this.settings;
    const stable = published.map((context) => context.stable);
    const offered = published.map(({ stable, canary }) =>
      canary !== null && isSelected(canary, instance.current) ? withCanary(stable, canary) : stable,
    );
    const onStable = await judge(stable, schema);
    // The file is shared with instances that no canary selects.
    if (onStable.snapshot && this.client.state !== 'closed') this.saved?.save(stable);
    const { snapshot, reason } = offered.some(({ canary }) => canary) ? await judge(offered, schema) : onStable;
    if (snapshot) return { snapshot, rejected: null };
    return { snapshot: onStable.snapshot, rejected: { ...versionOf(offered), reason } };
  }

  private adopt({ snapshot, rejected }: Choice<Typed>): void {
    const { app, profile, instance, onError } = this.settings;
    const isNewRejection = rejected !== null && !isDeepStrictEqual(rejected, this.rejected);
    this.rejected = rejected;
    this.isPublished = snapshot !== undefined;
    if (snapshot !== undefined) this.show(snapshot);
    const { revisions, canaries } = this.snapshot;
    this.acknowledger ??= new Acknowledger(this.client, onError);
    this.acknowledger.report({ app, profile, ...instance.current, applied: { revisions, canaries }, rejected });
    if (isNewRejection) onError(new Error(`${this.context} keeps its last good config. ${rejected.reason}`));
  }

  private show(snapshot: ConfigSnapshot<Typed>): void {
    const previous = this.snapshot as ConfigSnapshot<Typed> | undefined;
    this.snapshot = snapshot;
    this.mentionWithheld(previous);
    if (previous === undefined) return;
    const keys = snapshot.keysChangedSince(previous);
    if (keys.length > 0) this.listeners.emit(snapshot, { keys, previous });
  }

  /** `get` throws for such a key, but a schema may put its default in the secret's place. */
  private mentionWithheld(previous: ConfigSnapshot | undefined): void {
    if (this.settings.schema === undefined) return;
    const known = new Set(previous?.withheld);
    const keys = this.snapshot.withheld.filter((key) => !known.has(key));
    if (keys.length === 0) return;
    const subject = `The typed config of ${this.context} lacks secrets that this process may not read`;
    this.settings.onError(new Error(`${subject}: ${keys.join(', ')}. ${SECRET_ADVICE}`));
  }
}

function versionOf(layers: readonly ConfigLayer[]): AckRecord['applied'] {
  const { revisions, canaries } = new ConfigSnapshot(layers, undefined);
  return { revisions, canaries };
}
