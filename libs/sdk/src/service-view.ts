import { type NodeData, parentPath, type SuspectCause, suspectsPathOf, type TreeCache } from '@quorate/client';
import { type Consumer, parseConsumer } from './layout/consumers';
import { parseInstance } from './layout/curator';
import { dubboId, parseDubboConsumer, parseDubboProvider } from './layout/dubbo';
import type { BadInstance, Flavour, Instance, InstanceStatus } from './layout/instances';
import { sessionOf } from './layout/json';
import { type EntryKind, registrationFolders } from './layout/registry-paths';
import { isWithheld, rewritten } from './layout/rewrite';
import { getsTraffic, judge } from './layout/status';
import { type FailedCheck, type Override, OVERRIDES_ROOT, parseFailedCheck, parseOverride } from './layout/verdicts';
import { asError } from './listeners';

/** `before` is undefined for an instance that joined, and `after` for one that left. They may be alike. */
export interface InstanceChange {
  readonly id: string;
  readonly before: Instance | undefined;
  readonly after: Instance | undefined;
}

export interface ServiceChange {
  readonly service: ServiceView;
  /** Those whose znode, override, check result or suspect mark changed. */
  readonly instances: readonly InstanceChange[];
  /** Whether the first instance came up or the last ceased to be, which changes who else gets traffic. */
  readonly fallbackChanged: boolean;
}

/** The write that brings a registration in line with its status, or why there can be none. */
export type Rewrite =
  | { readonly path: string; readonly data: string; readonly version: number; readonly withheld: boolean }
  | { readonly problem: string };

/** All that the tree says about one service. A change costs the same in a service of any size, but for a mark. */
export class ServiceView {
  private readonly good = new Map<string, Instance>();
  private readonly bad = new Map<string, BadInstance>();
  private readonly overrideById = new Map<string, Override>();
  private readonly failedCheckById = new Map<string, FailedCheck>();
  private readonly consumerByPath = new Map<string, Consumer>();
  /** By the mark's parent and owner. */
  private readonly marks = new Map<string, SuspectCause>();
  private readonly statusCounts: Record<InstanceStatus, number> = { up: 0, suspect: 0, unhealthy: 0, draining: 0 };
  private readonly flavourCounts = new Map<Flavour, number>();
  /** What the next {@link settle} must judge: by id, the registration as it is now. */
  private readonly touched = new Map<string, Instance | undefined>();
  private readonly touchedSessions = new Set<string | null>();
  private nameBytes = 0;

  /** @internal */
  constructor(
    readonly name: string,
    private readonly tree: TreeCache,
  ) {}

  /** By id. */
  get instances(): ReadonlyMap<string, Instance> {
    return this.good;
  }

  /** By id, the registrations that cannot be read. */
  get problems(): ReadonlyMap<string, BadInstance> {
    return this.bad;
  }

  /** By id, including those of instances that are not registered now. */
  get overrides(): ReadonlyMap<string, Override> {
    return this.overrideById;
  }

  get failedChecks(): ReadonlyMap<string, FailedCheck> {
    return this.failedCheckById;
  }

  /** By path. Empty unless the view was opened with `consumers`. */
  get consumers(): ReadonlyMap<string, Consumer> {
    return this.consumerByPath;
  }

  get counts(): Readonly<Record<InstanceStatus, number>> {
    return this.statusCounts;
  }

  /** With more than one, stock consumers fail on each other's registrations. */
  get flavours(): Flavour[] {
    return [...this.flavourCounts].flatMap(([flavour, count]) => (count > 0 ? [flavour] : [])).sort();
  }

  /** The size of the list of registrations on the wire. Stock clients refuse a reply of 1 MiB. */
  get listingBytes(): number {
    return this.nameBytes;
  }

  /** False if all that is left of the service is overrides, check results or consumers. */
  get isRegistered(): boolean {
    return registrationFolders(this.name).some((path) => this.tree.nodes.has(path) || this.tree.denied.has(path));
  }

  /** @internal */
  get isEmpty(): boolean {
    const maps = [this.good, this.bad, this.overrideById, this.failedCheckById, this.consumerByPath, this.marks];
    return maps.every(({ size }) => size === 0) && !this.isRegistered;
  }

  getsTraffic({ status }: Instance): boolean {
    return getsTraffic(status, this.statusCounts.up > 0);
  }

  /** Whether the platform's rewrite now hides the instance from stock consumers. */
  isWithheld({ path }: Instance): boolean {
    const node = this.tree.nodes.get(path);
    return node !== undefined && isWithheld(node.data);
  }

  /** Null if stock consumers already see the instance as they should. */
  rewriteFor(id: string): Rewrite | null {
    const instance = this.good.get(id);
    const node = instance && this.tree.nodes.get(instance.path);
    if (instance === undefined || node === undefined) return null;
    const withheld = !this.getsTraffic(instance);
    if (instance.flavour === 'dubbo2') {
      const needed = withheld && instance.declared.outOfService === null;
      return needed ? { problem: 'a Dubbo 2 registration is the name of its znode, which cannot change' } : null;
    }
    try {
      const data = rewritten(node.data, withheld);
      return data === null ? null : { path: instance.path, data, version: node.stat.version, withheld };
    } catch (error) {
      return { problem: `its JSON cannot be rewritten without loss: ${asError(error).message}` };
    }
  }

  /** @internal Takes in one changed znode. Statuses follow in {@link settle}. */
  note(kind: EntryKind, name: string, path: string, before: NodeData | undefined): void {
    const node = this.tree.nodes.get(path);
    switch (kind) {
      case 'instance':
      case 'provider':
        return this.noteRegistration(kind, name, path, node);
      case 'mark':
        if (before !== undefined) this.noteMark(path, before, undefined);
        return node && this.noteMark(path, node, node.data.toString() === 'silent' ? 'silent' : 'socket-lost');
      case 'override':
        put(this.overrideById, name, node && parseOverride(node));
        return this.touch(name);
      case 'failedCheck':
        put(this.failedCheckById, name, node && parseFailedCheck(node));
        return this.touch(name);
      case 'consumer':
        return put(this.consumerByPath, path, node && parseConsumer(this.name, name, node));
      case 'dubboConsumer':
        return put(this.consumerByPath, path, node && parseDubboConsumer(this.name, name, node));
    }
  }

  /** @internal */
  touchAll(): this {
    for (const id of this.good.keys()) this.touch(id);
    return this;
  }

  /** @internal */
  settle(): ServiceChange {
    if (this.touchedSessions.size > 0) {
      for (const { id, sessionId } of this.good.values()) if (this.touchedSessions.has(sessionId)) this.touch(id);
    }
    const anyWasUp = this.statusCounts.up > 0;
    const instances: InstanceChange[] = [];
    for (const [id, registered] of this.touched) {
      const before = this.good.get(id);
      const after = registered && this.judged(registered);
      if (before !== undefined) this.count(before, -1);
      if (after !== undefined) this.count(after, 1);
      put(this.good, id, after);
      if (before !== after) instances.push({ id, before, after });
    }
    this.touched.clear();
    this.touchedSessions.clear();
    return { service: this, instances, fallbackChanged: anyWasUp !== this.statusCounts.up > 0 };
  }

  private judged(instance: Instance): Instance {
    const { id, path, sessionId } = instance;
    return judge(instance, {
      override: this.overrideById.get(id),
      failedCheck: this.failedCheckById.get(id),
      withheldUnexplained: this.tree.denied.has(OVERRIDES_ROOT) && this.isWithheld(instance),
      suspicion: this.marks.size === 0 ? undefined : this.marks.get(markKey(suspectsPathOf(path), sessionId)),
    });
  }

  private noteRegistration(kind: 'instance' | 'provider', name: string, path: string, node?: NodeData): void {
    const id = kind === 'instance' ? name : dubboId(name);
    const parse = kind === 'instance' ? parseInstance : parseDubboProvider;
    const denied = { service: this.name, id, path, problem: 'its ACL does not let it be read' };
    const parsed = node ? parse(this.name, name, node) : this.tree.denied.has(path) ? denied : undefined;
    const wasListed = this.good.has(id) || this.bad.has(id);
    this.nameBytes += (Number(parsed !== undefined) - Number(wasListed)) * (4 + Buffer.byteLength(name));
    put(this.bad, id, parsed && 'problem' in parsed ? parsed : undefined);
    this.touched.set(id, parsed && 'problem' in parsed ? undefined : parsed);
  }

  private noteMark(path: string, { stat }: NodeData, cause: SuspectCause | undefined): void {
    const sessionId = sessionOf(stat);
    if (sessionId === null) return;
    put(this.marks, markKey(path, sessionId), cause);
    this.touchedSessions.add(sessionId);
  }

  private touch(id: string): void {
    if (!this.touched.has(id)) this.touched.set(id, this.good.get(id));
  }

  private count({ status, flavour }: Instance, change: number): void {
    this.statusCounts[status] += change;
    this.flavourCounts.set(flavour, (this.flavourCounts.get(flavour) ?? 0) + change);
  }
}

function markKey(pathInFolder: string, sessionId: string | null): string {
  return `${parentPath(pathInFolder)}/${sessionId}`;
}

function put<Value>(map: Map<string, Value>, key: string, value: Value | undefined): void {
  if (value === undefined) map.delete(key);
  else map.set(key, value);
}
