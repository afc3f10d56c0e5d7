import type { Instance } from './layout/instances';

/** Weights count to three decimal places. */
const WEIGHT_SCALE = 1000;
const GOLDEN_SECTION = (Math.sqrt(5) - 1) / 2;

/** A fixed, non-empty set of instances to choose from by weight. Each owns as many slots as its weight says. */
export class Pool {
  private readonly weights: readonly number[];
  /** For each instance, the slot after its last. */
  private readonly ends: number[] = [];
  private readonly slots: number;
  private readonly stride: number;
  private slot: number;
  private seeds: Int32Array | undefined;

  constructor(
    private readonly instances: readonly Instance[],
    private readonly random: () => number,
  ) {
    const scaled = instances.map(({ weight }) => Math.max(1, Math.round(weight * WEIGHT_SCALE)));
    const unit = scaled.reduce(gcd);
    this.weights = scaled.map((weight) => weight / unit);
    let slots = 0;
    for (const weight of this.weights) this.ends.push((slots += weight));
    this.slots = slots;
    // A stride that shares no factor with the total visits each slot once a cycle, and this one interleaves well.
    let stride = this.isEven ? 1 : Math.round(slots * GOLDEN_SECTION);
    while (gcd(stride, slots) !== 1) stride++;
    this.stride = stride;
    // Subscribers all get a new pool at the same moment, and must not all begin with the same instance.
    this.slot = Math.floor(random() * slots);
  }

  next(): Instance {
    return this.ownerOf((this.slot = (this.slot + this.stride) % this.slots));
  }

  any(): Instance {
    return this.ownerOf(Math.floor(this.random() * this.slots));
  }

  /** Rendezvous hashing: an instance that joins or leaves moves only the keys that it wins or held. */
  forKey(key: string): Instance {
    const { weights } = this;
    const seeds = (this.seeds ??= seedsOf(this.instances));
    const keyHash = hashOf(key);
    let winner = 0;
    let best = -Infinity;
    for (let index = 0; index < seeds.length; index++) {
      const draw = ((mix(seeds[index] ^ keyHash) >>> 0) + 0.5) * 2 ** -32;
      // The logarithm is at most draw - 1, which rules out nearly every instance without computing it.
      if (draw - 1 <= best * weights[index]) continue;
      const score = Math.log(draw) / weights[index];
      if (score <= best) continue;
      winner = index;
      best = score;
    }
    return this.instances[winner];
  }

  private get isEven(): boolean {
    return this.slots === this.instances.length;
  }

  private ownerOf(slot: number): Instance {
    if (this.isEven) return this.instances[slot];
    let [low, high] = [0, this.ends.length - 1];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (slot < this.ends[middle]) high = middle;
      else low = middle + 1;
    }
    return this.instances[low];
  }
}

/** By address, so that an instance that restarts under a new id gets its keys back. */
function seedsOf(instances: readonly Instance[]): Int32Array {
  const taken = new Set<number>();
  return Int32Array.from(instances, ({ address, port, id }) => {
    const seed = hashOf(`${address}:${port}`);
    if (taken.has(seed)) return hashOf(id);
    taken.add(seed);
    return seed;
  });
}

/** FNV-1a, then mixed. It must stay the same in every process and version. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return mix(hash);
}

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return value ^ (value >>> 16);
}

function gcd(first: number, second: number): number {
  return second === 0 ? first : gcd(second, first % second);
}
