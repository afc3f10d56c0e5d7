import { type Client, SUSPECTS_PATH, TreeCache, type TreeChange } from '@quorate/client';
import { placeOf, registryRoots } from './layout/registry-paths';
import { OVERRIDES_ROOT } from './layout/verdicts';
import { type ServiceChange, ServiceView } from './service-view';

export interface RegistryUpdate {
  readonly services: readonly ServiceChange[];
  /** The znodes behind it. */
  readonly znodes: readonly TreeChange[];
  /** Whether this is the first read, or one after a reconnect, so that nobody saw how the changes came about. */
  readonly afterGap: boolean;
}

export interface RegistryViewOptions {
  /** The one service to follow. Default: all. */
  service?: string;
  /** Whether to follow who subscribes, too. */
  consumers?: boolean;
  /** The first call comes before `open` resolves, with everything. */
  onChange?: (update: RegistryUpdate, view: RegistryView) => void;
}

/** A live copy of the registry, with each instance's true status. A change costs one read and one parse. */
export class RegistryView {
  private readonly byName = new Map<string, ServiceView>();
  private tree!: TreeCache;

  private constructor(private readonly options: RegistryViewOptions) {}

  static async open(client: Client, options: RegistryViewOptions = {}): Promise<RegistryView> {
    const view = new RegistryView(options);
    await TreeCache.open(client, registryRoots(options.service, options.consumers ?? false), {
      include: (path) => view.concerns(path),
      // At expiry a mark goes together with its instance, which must not look up in between.
      deletedLast: (path) => path.startsWith(SUSPECTS_PATH),
      onChange: (changes, tree, afterGap) => view.apply(changes, tree, afterGap),
    });
    return view;
  }

  /** By name. */
  get services(): ReadonlyMap<string, ServiceView> {
    return this.byName;
  }

  /** The znodes whose ACL shuts this client out. */
  get denied(): ReadonlySet<string> {
    return this.tree.denied;
  }

  /** Whether changes may have been missed, for want of a connection. */
  get stale(): boolean {
    return this.tree.stale;
  }

  /** Resolves once the view shows every write that was acknowledged, to anyone, before this call. */
  sync(): Promise<void> {
    return this.tree.sync();
  }

  close(): void {
    this.tree.close();
  }

  private concerns(path: string): boolean {
    const place = placeOf(path);
    return place === 'above' || (place !== null && place.service === (this.options.service ?? place.service));
  }

  private apply(znodes: readonly TreeChange[], tree: TreeCache, afterGap: boolean): void {
    this.tree = tree;
    const changed = new Set<ServiceView>();
    for (const { path, before } of znodes) {
      const place = placeOf(path);
      if (place === null || place === 'above') continue;
      const service = this.byName.getOrInsertComputed(place.service, (name) => new ServiceView(name, tree));
      changed.add(service);
      if (place.name !== undefined) service.note(place.kind, place.name, path, before);
    }
    if (znodes.some(({ path }) => path === OVERRIDES_ROOT)) {
      for (const service of this.byName.values()) changed.add(service.touchAll());
    }
    const services = Array.from(changed, (service) => service.settle());
    for (const service of changed) if (service.isEmpty) this.byName.delete(service.name);
    this.options.onChange?.({ services, znodes, afterGap }, this);
  }
}
