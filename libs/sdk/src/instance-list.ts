import { type Client, deniedError, TreeCache, type TreeChange } from '@quorate/client';
import { parseInstance } from './layout/curator';
import { type BadInstance, type Instance, servicePath } from './layout/instances';
import { type ErrorHandler, Listeners } from './listeners';

export interface InstanceChanges {
  readonly added: readonly Instance[];
  readonly updated: readonly Instance[];
  readonly removed: readonly Instance[];
}

/** The instances of one service, kept up to date. In an outage it keeps the last list that it had. */
export class InstanceList {
  private readonly good = new Map<string, Instance>();
  private readonly bad = new Map<string, BadInstance>();
  private readonly listeners: Listeners<[InstanceChanges]>;
  private readonly path: string;
  /** Built when asked for, so that a change costs the same in a service of any size. */
  private lists: { all: readonly Instance[]; up: readonly Instance[] } | null = null;
  private cache: TreeCache | undefined;

  private constructor(
    readonly service: string,
    private readonly onError: ErrorHandler,
  ) {
    this.path = servicePath(service);
    this.listeners = new Listeners(onError);
  }

  /** @internal */
  static async open(client: Client, service: string, onError: ErrorHandler): Promise<InstanceList> {
    const list = new InstanceList(service, onError);
    const onChange = (changes: readonly TreeChange[], cache: TreeCache): void => list.apply(changes, cache);
    list.cache = await TreeCache.open(client, list.path, { depth: 1, onChange });
    if (!list.cache.denied.has(list.path)) return list;
    list.cache.close();
    throw deniedError(list.path);
  }

  /** The instances that should get traffic, oldest first. */
  get up(): readonly Instance[] {
    return this.currentLists().up;
  }

  /** Every instance, whatever its status, oldest first. */
  get all(): readonly Instance[] {
    return this.currentLists().all;
  }

  /** The registrations that cannot be read. They hide no other. */
  get problems(): readonly BadInstance[] {
    return [...this.bad.values()];
  }

  /** Whether the list may be out of date, because the ensemble cannot be reached or no longer lets it be read. */
  get stale(): boolean {
    return this.cache === undefined || this.cache.stale || this.cache.denied.has(this.path);
  }

  /** Returns the function that unsubscribes. */
  onChange(listener: (changes: InstanceChanges) => unknown): () => void {
    return this.listeners.add(listener);
  }

  private currentLists(): { all: readonly Instance[]; up: readonly Instance[] } {
    if (this.lists !== null) return this.lists;
    const all = [...this.good.values()].sort(byAge);
    return (this.lists = { all: Object.freeze(all), up: Object.freeze(all.filter(({ status }) => status === 'up')) });
  }

  private apply(treeChanges: readonly TreeChange[], cache: TreeCache): void {
    if (cache.denied.has(this.path)) {
      if (this.cache !== undefined) this.onError(deniedError(this.path));
      return;
    }
    // Nothing was applied while the service could not be read, so every instance is looked at again.
    const isNewRoot = treeChanges.some(({ path, before }) => path === this.path && before === undefined);
    const ids = isNewRoot
      ? new Set([...this.good.keys(), ...this.bad.keys(), ...cache.children(this.path)])
      : treeChanges.filter(({ path }) => path !== this.path).map(({ path }) => path.slice(this.path.length + 1));

    const changes = { added: [] as Instance[], updated: [] as Instance[], removed: [] as Instance[] };
    for (const id of ids) {
      const before = this.good.get(id);
      const after = this.reread(id, cache);
      if (after !== undefined) changes[before === undefined ? 'added' : 'updated'].push(after);
      else if (before !== undefined) changes.removed.push(before);
    }
    if (changes.added.length + changes.updated.length + changes.removed.length === 0) return;
    this.lists = null;
    this.listeners.emit(changes);
  }

  private reread(id: string, cache: TreeCache): Instance | undefined {
    const { service } = this;
    const path = `${this.path}/${id}`;
    const node = cache.nodes.get(path);
    const parsed = node && parseInstance(service, id, node);
    this.bad.delete(id);
    if (parsed !== undefined && !('problem' in parsed)) {
      this.good.set(id, parsed);
      return parsed;
    }
    this.good.delete(id);
    if (parsed !== undefined) this.bad.set(id, parsed);
    else if (cache.denied.has(path))
      this.bad.set(id, { service, id, path, problem: 'its ACL does not let it be read' });
    return undefined;
  }
}

/** The same order in every process. */
function byAge(first: Instance, second: Instance): number {
  return first.registeredAt - second.registeredAt || (first.id < second.id ? -1 : 1);
}
