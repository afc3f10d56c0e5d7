import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { hex, TreeCache, type NodeData, type TreeChange } from '@quorate/client';
import type { Instance, InstanceCounts, Service } from '@quorate/contract';
import { instancePath, parseInstance, SERVICES_ROOT } from '@quorate/sdk';
import { LiveEvents } from '../events/live-events';
import { EnsembleLink } from '../platform/ensemble-link';
import { RegistrationFence } from './registration-fence';

export const NO_INSTANCES: InstanceCounts = { total: 0, up: 0, suspect: 0, unhealthy: 0, draining: 0 };

export interface RegisteredService {
  summary: Service;
  instances: Map<string, Instance>;
}

/** Every service and instance, fed by watches. Each change costs one read and one parse, whatever the size. */
@Injectable()
export class Registry implements OnModuleInit, OnModuleDestroy {
  private tree!: TreeCache;
  private readonly services = new Map<string, RegisteredService>();

  constructor(
    private readonly link: EnsembleLink,
    private readonly events: LiveEvents,
    private readonly fence: RegistrationFence,
  ) {}

  async onModuleInit(): Promise<void> {
    const onChange = (changes: readonly TreeChange[], tree: TreeCache): void => {
      for (const change of changes) this.apply(change, tree);
    };
    this.tree = await this.link.run(() => TreeCache.open(this.link.client, SERVICES_ROOT, { depth: 2, onChange }));
  }

  onModuleDestroy(): void {
    this.tree?.close();
  }

  /** By name, with every registration that was acknowledged before now. */
  async current(): Promise<ReadonlyMap<string, RegisteredService>> {
    await this.link.run(() => this.tree.sync());
    return this.services;
  }

  /** The znodes that the API may not read. */
  get denied(): ReadonlySet<string> {
    return this.tree.denied;
  }

  private apply({ path, before, after }: TreeChange, tree: TreeCache): void {
    const [, name, id] = path.slice(SERVICES_ROOT.length).split('/') as (string | undefined)[];
    if (name === undefined) return;
    const exists = after !== undefined || tree.denied.has(path);
    if (after?.stat.aversion === 0 && after.stat.czxid !== before?.stat.czxid) this.fence.consider(path);
    this.events.changed('services', name);

    const service = this.services.get(name) ?? {
      summary: {
        id: name,
        name,
        ...NO_INSTANCES,
        flavours: [],
        flags: [],
        fallingBack: false,
        check: null,
        consumerCount: 0,
        overrideCount: 0,
        trouble: 0,
      },
      instances: new Map(),
    };
    if (id !== undefined) replace(service, id, exists ? instanceOf(name, id, after) : undefined);
    if (service.instances.size > 0 || tree.children(SERVICES_ROOT).has(name)) this.services.set(name, service);
    else this.services.delete(name);
  }
}

function replace({ summary, instances }: RegisteredService, id: string, instance: Instance | undefined): void {
  const previous = instances.get(id);
  if (previous) summary[previous.status]--;
  if (instance) {
    summary[instance.status]++;
    instances.set(id, instance);
  } else {
    instances.delete(id);
  }
  summary.total = instances.size;
}

/** `node` is undefined if its ACL shuts the API out. */
function instanceOf(service: string, id: string, node: NodeData | undefined): Instance {
  const parsed = node ? parseInstance(service, id, node) : { problem: 'its ACL shuts the platform out' };
  const good = 'problem' in parsed ? undefined : parsed;
  return {
    id,
    service,
    address: good?.address ?? null,
    port: good?.port ?? null,
    status: good?.status ?? 'unhealthy',
    secure: good?.secure ?? false,
    cause: null,
    reason: null,
    since: null,
    flavour: null,
    flags: [],
    weight: 1,
    override: null,
    rewritten: false,
    persistent: !node?.stat.ephemeralOwner,
    metadata: good?.metadata ?? {},
    registeredAt: new Date(good?.registeredAt ?? node?.stat.ctime ?? Date.now()).toISOString(),
    sessionId: node?.stat.ephemeralOwner ? hex(node.stat.ephemeralOwner) : null,
    path: instancePath(service, id),
    problem: 'problem' in parsed ? parsed.problem : null,
  };
}
