import { type Instance, ZONE_KEY } from './layout/instances';
import { assertValid } from './layout/names';
import { getsTraffic } from './layout/status';
import { Pool } from './pool';

export interface PickOptions {
  /** All three go by weight. Default: `hash` if there is a key, or else `round-robin`. */
  strategy?: 'round-robin' | 'random' | 'hash';
  /** For `hash`: the same key gives the same instance, in every process. */
  key?: string | number;
  /** Only instances that have all of these values. */
  metadata?: Readonly<Record<string, string>>;
  /** Prefers the instances in this zone. Default: this process's zone. Null prefers none. */
  zone?: string | null;
}

/** There is no instance to call. */
export class NoInstanceError extends Error {
  override readonly name = 'NoInstanceError';

  constructor(
    readonly service: string,
    reason: string,
  ) {
    super(`No instance of ${service} can be called: ${reason}`);
  }
}

/** Filters may come from callers' input, so their number has a bound. */
const MAX_POOLS = 256;

/** The instances that should get calls: those that are up or, failing that, the suspect and unhealthy ones. */
export function available(instances: readonly Instance[]): Instance[] {
  const anyIsUp = instances.some(({ status }) => status === 'up');
  return instances.filter(({ status }) => getsTraffic(status, anyIsUp));
}

/** Chooses among one state of a service's instances. */
export class Picker {
  /** By filter, and then by zone. */
  private readonly pools = new Map<string, Map<string | null, Pool>>();
  private poolCount = 0;

  constructor(
    private readonly service: string,
    private readonly instances: readonly Instance[],
    private readonly ownZone: string | null,
    private readonly random: () => number,
  ) {}

  pick({ key, strategy = key === undefined ? 'round-robin' : 'hash', metadata, zone }: PickOptions = {}): Instance {
    const pool = this.poolFor(metadata, zone === undefined ? this.ownZone : zone);
    if (strategy === 'round-robin') return pool.next();
    if (strategy === 'random') return pool.any();
    assertValid('strategy', strategy, strategy === 'hash' ? null : 'it must be round-robin, random or hash');
    const isKey = typeof key === 'string' || typeof key === 'number';
    assertValid('key', key, isKey ? null : 'the hash strategy needs a string or a number');
    return pool.forKey(String(key));
  }

  private poolFor(metadata: PickOptions['metadata'], zone: string | null): Pool {
    const filter = metadata === undefined ? '' : JSON.stringify(Object.entries(metadata));
    let pool = this.pools.get(filter)?.get(zone);
    if (pool !== undefined) return pool;
    pool = new Pool(this.candidates(metadata ?? {}, zone), this.random);
    if (this.poolCount++ % MAX_POOLS === 0) this.pools.clear();
    this.pools.getOrInsertComputed(filter, () => new Map()).set(zone, pool);
    return pool;
  }

  /** The filter is a must. Health, then a weight above zero, then the zone narrow it down, unless none would be left. */
  private candidates(metadata: Readonly<Record<string, string>>, zone: string | null): Instance[] {
    const wanted = Object.entries(metadata);
    for (const [key, value] of wanted) {
      assertValid(`metadata value for "${key}"`, value, typeof value === 'string' ? null : 'it must be a string');
    }
    const matching = this.instances.filter((one) => wanted.every(([key, value]) => one.metadata[key] === value));
    const callable = available(matching);
    if (callable.length === 0) throw new NoInstanceError(this.service, this.whyNone(matching, metadata));
    const weighty = preferring(callable, ({ weight }) => weight > 0);
    return zone === null ? weighty : preferring(weighty, (one) => one.metadata[ZONE_KEY] === zone);
  }

  private whyNone(matching: readonly Instance[], metadata: object): string {
    if (this.instances.length === 0) return 'none is registered';
    if (matching.length === 0) return `none has the metadata ${JSON.stringify(metadata)}`;
    return matching.length === this.instances.length ? 'all are draining' : 'all that match are draining';
  }
}

function preferring(instances: Instance[], isPreferred: (instance: Instance) => boolean): Instance[] {
  const preferred = instances.filter(isPreferred);
  return preferred.length > 0 ? preferred : instances;
}
