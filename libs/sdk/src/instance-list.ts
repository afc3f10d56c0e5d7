import { isDeepStrictEqual } from 'node:util';
import { type Client, deniedError, isConnectionError } from '@quorate/client';
import { type BadInstance, type Instance, servicePath } from './layout/instances';
import type { DiskStore } from './disk-store';
import { type ErrorHandler, Listeners } from './listeners';
import { onceConnected } from './once-connected';
import { available, Picker, type PickOptions } from './picker';
import { type RegistryUpdate, RegistryView } from './registry-view';

export interface InstanceChanges {
  readonly added: readonly Instance[];
  readonly updated: readonly Instance[];
  readonly removed: readonly Instance[];
}

/** @internal */
export interface ListSettings {
  readonly store: DiskStore | null;
  readonly zone: string | null;
  readonly emptyGraceMs: number;
  readonly onError: ErrorHandler;
}

/** Each is built when asked for, so that a change costs the same in a service of any size. */
interface Derived {
  all?: readonly Instance[];
  up?: readonly Instance[];
  available?: readonly Instance[];
  picker?: Picker;
}

/** After a reconnect, Curator deletes its entry and creates it again. This is how long that may take. */
const RECREATION_MS = 1000;

const NONE: ReadonlyMap<string, Instance> = new Map();

/** The instances of one service, kept up to date. In an outage it keeps the last list that it had. */
export class InstanceList {
  private readonly shown = new Map<string, Instance>();
  private readonly listeners: Listeners<[InstanceChanges]>;
  private derived: Derived = {};
  private view: RegistryView | undefined;
  /** False while it shows an older list than the view does. */
  private followsView = false;
  private reconnectedAtMs = -Infinity;
  private grace: { cancel(): void } | undefined;

  private constructor(
    readonly service: string,
    private readonly client: Client,
    private readonly settings: ListSettings,
  ) {
    this.listeners = new Listeners(settings.onError);
  }

  /** @internal */
  static async open(client: Client, service: string, settings: ListSettings): Promise<InstanceList> {
    const list = new InstanceList(service, client, settings);
    const isCutOff = client.server === null && client.state !== 'closed';
    if (isCutOff && (await list.startFromDisk())) return list;
    try {
      const view = await list.follow();
      if (view.denied.has(servicePath(service))) {
        view.close();
        throw deniedError(servicePath(service));
      }
    } catch (error) {
      if (!isConnectionError(error) || !(await list.startFromDisk())) throw error;
    }
    return list;
  }

  /** The instances whose status is `up`, oldest first. */
  get up(): readonly Instance[] {
    return (this.derived.up ??= Object.freeze(this.all.filter(({ status }) => status === 'up')));
  }

  /** Those that should get calls: the ones that are up or, if none is, the suspect and unhealthy ones. */
  get available(): readonly Instance[] {
    return (this.derived.available ??= Object.freeze(available(this.all)));
  }

  /** Every instance, whatever its status, oldest first. */
  get all(): readonly Instance[] {
    return (this.derived.all ??= Object.freeze([...this.shown.values()].sort(byAge)));
  }

  /** The registrations that cannot be read. They hide no other. */
  get problems(): readonly BadInstance[] {
    return [...(this.view?.services.get(this.service)?.problems.values() ?? [])];
  }

  /** Whether this is the last good list, which may be out of date. */
  get stale(): boolean {
    return !this.followsView || this.view?.stale !== false;
  }

  /** Chooses the instance for one call. Throws a NoInstanceError if there is none. */
  pick(options?: PickOptions): Instance {
    this.derived.picker ??= new Picker(this.service, this.all, this.settings.zone, this.random);
    return this.derived.picker.pick(options);
  }

  /** Returns the function that unsubscribes. */
  onChange(listener: (changes: InstanceChanges) => unknown): () => void {
    return this.listeners.add(listener);
  }

  private readonly random = (): number => this.client.host.random.fraction();

  private get current(): ReadonlyMap<string, Instance> {
    return this.view?.services.get(this.service)?.instances ?? NONE;
  }

  private get isSettling(): boolean {
    const sinceMs = this.client.host.clock.monotonicMs() - this.reconnectedAtMs;
    return this.grace !== undefined || sinceMs < this.settings.emptyGraceMs;
  }

  private follow(): Promise<RegistryView> {
    const onChange = (update: RegistryUpdate, view: RegistryView): void => this.apply(update, view);
    return RegistryView.open(this.client, { service: this.service, onChange });
  }

  private async startFromDisk(): Promise<boolean> {
    const instances = await this.settings.store?.load<Instance[]>(servicePath(this.service));
    if (!instances) return false;
    for (const instance of instances) this.shown.set(instance.id, instance);
    void onceConnected(this.client, () => this.follow(), this.settings.onError);
    return true;
  }

  private apply({ services, afterGap }: RegistryUpdate, view: RegistryView): void {
    const isFirst = this.view === undefined;
    this.view = view;
    if (afterGap && (!isFirst || this.shown.size > 0)) this.reconnectedAtMs = this.client.host.clock.monotonicMs();
    if (view.denied.has(servicePath(this.service))) {
      const isNews = isFirst ? this.shown.size > 0 : this.followsView;
      if (isNews) this.settings.onError(deniedError(servicePath(this.service)));
      this.followsView = false;
      this.grace?.cancel();
    } else if (this.current.size === 0 && this.shown.size > 0 && (afterGap || this.isSettling)) {
      // The ensemble may have lost them, or their sessions, and they are about to come back.
      this.followsView = false;
      this.grace ??= this.startGrace(Math.min(this.settings.emptyGraceMs, afterGap ? Infinity : RECREATION_MS));
    } else if (this.followsView) {
      this.show(services.flatMap(({ instances }) => instances.map(({ id }) => id)));
    } else {
      this.catchUp();
    }
  }

  /** It ends with the connection, and starts over with the next. */
  private startGrace(graceMs: number): { cancel(): void } {
    const timer = this.client.host.clock.after(graceMs, () => this.catchUp());
    const unsubscribe = this.client.onStateChange(() => this.grace?.cancel());
    const cancel = (): void => {
      timer.cancel();
      unsubscribe();
      this.grace = undefined;
    };
    return { cancel };
  }

  private catchUp(): void {
    this.grace?.cancel();
    this.followsView = true;
    this.show(new Set([...this.shown.keys(), ...this.current.keys()]));
    this.save();
  }

  private show(ids: Iterable<string>): void {
    const { current, shown } = this;
    const changes = { added: [] as Instance[], updated: [] as Instance[], removed: [] as Instance[] };
    for (const id of ids) {
      const [before, after] = [shown.get(id), current.get(id)];
      if (after === undefined) {
        if (before !== undefined) changes.removed.push(before);
        shown.delete(id);
      } else if (before === undefined || !isDeepStrictEqual(before, after)) {
        changes[before === undefined ? 'added' : 'updated'].push(after);
        shown.set(id, after);
      }
    }
    if (changes.added.length + changes.updated.length + changes.removed.length === 0) return;
    this.derived = {};
    this.save();
    this.listeners.emit(changes);
  }

  private save(): void {
    this.settings.store?.save(servicePath(this.service), () => this.all, this.client.host.clock);
  }
}

/** The same order in every process. */
function byAge(first: Instance, second: Instance): number {
  return first.registeredAt - second.registeredAt || (first.id < second.id ? -1 : 1);
}
