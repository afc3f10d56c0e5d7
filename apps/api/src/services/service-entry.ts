import type { Stat } from '@quorate/client';
import type { Check, Service } from '@quorate/contract';
import type { ServiceChange, ServiceView } from '@quorate/sdk';
import { rowOf, type InstanceRow } from './instance-row';
import { summarize } from './service-summary';

/** One service as the API shows it. */
export class ServiceEntry {
  /** Undefined while the registry's znodes say nothing of it. */
  view: ServiceView | undefined;
  private readonly rowById = new Map<string, InstanceRow>();
  private readonly badIds = new Set<string>();
  /** By id, why a node cannot be rewritten. */
  private readonly obstacleById = new Map<string, string>();
  private currentCheck: Check | undefined;
  private cachedSummary: Service | undefined;

  constructor(readonly name: string) {}

  get rows(): ReadonlyMap<string, InstanceRow> {
    return this.rowById;
  }

  get obstacles(): ReadonlyMap<string, string> {
    return this.obstacleById;
  }

  get check(): Check | undefined {
    return this.currentCheck;
  }

  set check(check: Check | undefined) {
    this.currentCheck = check;
    this.cachedSummary = undefined;
  }

  /** The same object until anything about the service changes. */
  get summary(): Service {
    return (this.cachedSummary ??= summarize(this.name, this.view, this.check, this.obstacleById.size));
  }

  /** Whether there is anything to show of it. */
  get exists(): boolean {
    const { view } = this;
    const inTree = view !== undefined && (view.isRegistered || view.overrides.size + view.consumers.size > 0);
    return inTree || this.rowById.size > 0 || this.check !== undefined;
  }

  /** `stats` has the changed znodes, by path. Gives the ids of the rows that came, went or changed. */
  apply(
    { service, instances }: ServiceChange,
    stats: ReadonlyMap<string, Stat | undefined>,
    now: number | null,
  ): string[] {
    this.view = service;
    this.cachedSummary = undefined;
    const ids = new Set(instances.map(({ id }) => id));
    for (const id of [...this.badIds, ...service.problems.keys()]) {
      if (this.rowById.get(id)?.source !== service.problems.get(id)) ids.add(id);
    }
    for (const id of ids) this.refresh(service, id, stats, now);
    return [...ids];
  }

  /** Gives whether that is news. */
  setObstacle(id: string, obstacle: string | undefined): boolean {
    if (!this.view || !this.rowById.has(id) || this.obstacleById.get(id) === obstacle) return false;
    if (obstacle === undefined) this.obstacleById.delete(id);
    else this.obstacleById.set(id, obstacle);
    this.cachedSummary = undefined;
    this.refresh(this.view, id, new Map(), null);
    return true;
  }

  private refresh(
    view: ServiceView,
    id: string,
    stats: ReadonlyMap<string, Stat | undefined>,
    now: number | null,
  ): void {
    const good = view.instances.get(id);
    const source = good ?? view.problems.get(id);
    if (source && !good) this.badIds.add(id);
    else this.badIds.delete(id);
    if (!good) this.obstacleById.delete(id);
    if (!source) return void this.rowById.delete(id);

    const before = this.rowById.get(id);
    const { status, since } = before?.instance ?? {};
    const stat = stats.has(source.path) ? stats.get(source.path) : before?.stat;
    const seenAt = status !== good?.status ? now : since ? Date.parse(since) : null;
    this.rowById.set(id, rowOf(view, source, { stat, seenAt, obstacle: this.obstacleById.get(id) }));
  }
}
