import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { TreeCache, type TreeChange } from '@quorate/client';
import type { Check, InstanceCounts } from '@quorate/contract';
import { RegistryView, type RegistryUpdate } from '@quorate/sdk';
import { LiveEvents } from '../events/live-events';
import { compareText } from '../http/paging';
import { AclFence } from '../platform/acl-fence';
import { EnsembleLink } from '../platform/ensemble-link';
import { CHECKS_PATH } from '../platform/private-nodes';
import { ServiceEntry } from './service-entry';
import { NO_INSTANCES } from './service-summary';

export interface EntryChange {
  /** It may have ceased to exist with this change. */
  readonly entry: ServiceEntry;
  /** The instances that came, went or changed, and all others for which the change matters. */
  readonly ids: readonly string[];
  /** Whether it was found by reading everything, so that nobody saw how it came about. */
  readonly afterGap: boolean;
}

const COUNTS = Object.keys(NO_INSTANCES) as (keyof InstanceCounts)[];

/** Every service and instance, fed by watches. Each change costs one read and one parse, whatever the size. */
@Injectable()
export class Registry implements OnModuleInit, OnModuleDestroy {
  private view!: RegistryView;
  private checks!: TreeCache;
  private readonly entries = new Map<string, ServiceEntry>();
  private sorted: ServiceEntry[] | undefined;
  private readonly listeners = new Set<(change: EntryChange) => void>();

  constructor(
    private readonly link: EnsembleLink,
    private readonly events: LiveEvents,
    private readonly fence: AclFence,
  ) {}

  async onModuleInit(): Promise<void> {
    const { link } = this;
    this.view = await link.run(() =>
      RegistryView.open(link.client, { consumers: true, onChange: (update) => this.apply(update) }),
    );
    this.checks = await link.run(() =>
      TreeCache.open(link.client, CHECKS_PATH, { depth: 1, onChange: (changes) => this.applyChecks(changes) }),
    );
  }

  onModuleDestroy(): void {
    this.view?.close();
    this.checks?.close();
  }

  /** By name, with every change that was acknowledged before now. */
  async current(): Promise<ReadonlyMap<string, ServiceEntry>> {
    await this.link.run(() => Promise.all([this.view.sync(), this.checks.sync()]));
    return this.entries;
  }

  /** By name, as last seen. */
  get services(): ReadonlyMap<string, ServiceEntry> {
    return this.entries;
  }

  /** In the order of their names, as last seen. */
  get inOrder(): readonly ServiceEntry[] {
    return (this.sorted ??= [...this.entries.values()].sort((a, b) => compareText(a.name, b.name)));
  }

  /** Of these services together, or of all, as last seen. */
  countsOf(names: readonly string[] | null): InstanceCounts {
    const counts = { ...NO_INSTANCES };
    const entries = names?.flatMap((name) => this.entries.get(name) ?? []) ?? this.entries.values();
    for (const { summary } of entries) for (const count of COUNTS) counts[count] += summary[count];
    return counts;
  }

  /** The znodes that the API may not read. */
  get denied(): ReadonlySet<string> {
    return this.view.denied;
  }

  /** Tells of all that there is now, as if after a gap, and then of each change until the signal aborts. */
  follow(listener: (change: EntryChange) => void, signal?: AbortSignal): void {
    for (const entry of this.entries.values()) listener({ entry, ids: [...entry.rows.keys()], afterGap: true });
    this.listeners.add(listener);
    signal?.addEventListener('abort', () => this.listeners.delete(listener));
  }

  /** By name, as last seen, including services of which only a failed check or a suspect mark is left. */
  get views(): RegistryView['services'] {
    return this.view.services;
  }

  private apply({ services, znodes, afterGap }: RegistryUpdate): void {
    for (const change of znodes) this.fence.consider(change);
    const stats = new Map(znodes.map(({ path, after }) => [path, after?.stat]));
    for (const change of services) {
      const entry = this.entryOf(change.service.name);
      const ids = entry.apply(change, stats, afterGap ? null : Date.now());
      this.announce(entry, change.fallbackChanged ? [...new Set([...ids, ...entry.rows.keys()])] : ids, afterGap);
    }
  }

  private applyChecks(changes: readonly TreeChange[]): void {
    for (const { path, after } of changes) {
      if (path === CHECKS_PATH) continue;
      const entry = this.entryOf(path.slice(CHECKS_PATH.length + 1));
      entry.check = after && (JSON.parse(after.data.toString()) as Check);
      this.announce(entry, [...entry.rows.keys()], false);
    }
  }

  private entryOf(name: string): ServiceEntry {
    return this.entries.get(name) ?? new ServiceEntry(name);
  }

  private announce(entry: ServiceEntry, ids: string[], afterGap: boolean): void {
    if (entry.exists !== this.entries.has(entry.name)) this.sorted = undefined;
    if (entry.exists) this.entries.set(entry.name, entry);
    else this.entries.delete(entry.name);
    this.events.changed('services', entry.name);
    for (const listener of this.listeners) listener({ entry, ids, afterGap });
  }
}
