/** A znode's row in the {@link NodeTable}. Rows are reused, and differ between members. */
export type NodeId = number;
export const NO_NODE: NodeId = 0;

export enum Column {
  Page,
  Offset,
  PathHash,
  /** For a vacant row, the next vacant row. */
  NextInBucket,
  /** NO_NODE for the root and for vacant rows. */
  Parent,
  FirstChild,
  NextSibling,
  PreviousSibling,
  Count,
}

const ROWS_PER_PAGE_BITS = 10;
const ROW_MASK = (1 << ROWS_PER_PAGE_BITS) - 1;
const VACANT = -1;
const MAX_PRESET_BITS = 24;
const MAX_UNINDEXED = 64;

/**
 * The integers that tie znodes together: a hash index on paths, and each parent's list of children. Rows are kept
 * in pages and the index splits one bucket per insert (linear hashing), so growing never stalls a request.
 */
export class NodeTable {
  size = 0;
  /** Every row in use is below this one. */
  rowLimit: NodeId = 1;

  private readonly pages: Int32Array[] = [];
  private firstVacant = NO_NODE;
  private buckets = new Int32Array(32);
  private bucketMask = 15;
  private nextToSplit = 0;
  /** The newest rows. A bucket is seldom in the processor's cache, and fetching many together overlaps the waits. */
  private readonly unindexed = new Int32Array(MAX_UNINDEXED);
  private unindexedCount = 0;

  get(node: NodeId, column: Column): number {
    return this.pages[node >> ROWS_PER_PAGE_BITS][(node & ROW_MASK) * Column.Count + column];
  }

  set(node: NodeId, column: Column, value: number): void {
    this.pages[node >> ROWS_PER_PAGE_BITS][(node & ROW_MASK) * Column.Count + column] = value;
  }

  inUse(node: NodeId): boolean {
    return this.get(node, Column.Page) !== VACANT;
  }

  /** The others follow through {@link Column.NextInBucket}. Until {@link completeIndex}, new rows may be missing. */
  firstInBucket(hash: number): NodeId {
    return this.buckets[this.bucketOf(hash)];
  }

  /** Follows a bucket from one of its nodes on. */
  firstWithHash(hash: number, from: NodeId): NodeId {
    let node = from;
    while (node !== NO_NODE && this.get(node, Column.PathHash) !== hash) node = this.get(node, Column.NextInBucket);
    return node;
  }

  /** Sizes the index of an empty table, which spares splitting it on the way there. */
  expect(count: number): void {
    const bits = Math.min(32 - Math.clz32(count), MAX_PRESET_BITS);
    if (this.size > 0 || 1 << bits <= this.bucketMask) return;
    this.bucketMask = (1 << bits) - 1;
    this.buckets = new Int32Array(2 << bits);
  }

  add(hash: number): NodeId {
    let node = this.firstVacant;
    if (node === NO_NODE) {
      node = this.rowLimit++;
      if (node >> ROWS_PER_PAGE_BITS === this.pages.length) {
        this.pages.push(new Int32Array(Column.Count << ROWS_PER_PAGE_BITS));
      }
    } else {
      this.firstVacant = this.get(node, Column.NextInBucket);
    }
    this.set(node, Column.PathHash, hash);
    this.size++;
    this.unindexed[this.unindexedCount++] = node;
    if (this.unindexedCount === MAX_UNINDEXED) this.completeIndex();
    return node;
  }

  /** Enters the newest rows in their buckets. False if all were there already. */
  completeIndex(): boolean {
    if (this.unindexedCount === 0) return false;
    for (let at = 0; at < this.unindexedCount; at++) this.index(this.unindexed[at]);
    this.prefetchSplits(this.unindexed, this.unindexedCount);
    this.unindexedCount = 0;
    while (this.size > this.bucketMask + this.nextToSplit) this.splitBucket();
    return true;
  }

  attach(node: NodeId, parent: NodeId): void {
    const next = this.get(parent, Column.FirstChild);
    this.set(node, Column.Parent, parent);
    this.set(node, Column.NextSibling, next);
    this.set(node, Column.PreviousSibling, NO_NODE);
    if (next !== NO_NODE) this.set(next, Column.PreviousSibling, node);
    this.set(parent, Column.FirstChild, node);
  }

  /** The node must be attached, and have no children. */
  remove(node: NodeId): void {
    const next = this.get(node, Column.NextSibling);
    const previous = this.get(node, Column.PreviousSibling);
    if (next !== NO_NODE) this.set(next, Column.PreviousSibling, previous);
    if (previous !== NO_NODE) this.set(previous, Column.NextSibling, next);
    else this.set(this.get(node, Column.Parent), Column.FirstChild, next);

    this.completeIndex();
    this.unindex(node);
    this.set(node, Column.Page, VACANT);
    this.set(node, Column.Parent, NO_NODE);
    this.set(node, Column.NextInBucket, this.firstVacant);
    this.firstVacant = node;
    this.size--;
  }

  private bucketOf(hash: number): number {
    const bucket = hash & this.bucketMask;
    return bucket < this.nextToSplit ? hash & (2 * this.bucketMask + 1) : bucket;
  }

  private index(node: NodeId): void {
    const bucket = this.bucketOf(this.get(node, Column.PathHash));
    this.set(node, Column.NextInBucket, this.buckets[bucket]);
    this.buckets[bucket] = node;
  }

  private unindex(node: NodeId): void {
    const bucket = this.bucketOf(this.get(node, Column.PathHash));
    const after = this.get(node, Column.NextInBucket);
    let before = this.buckets[bucket];
    if (before === node) {
      this.buckets[bucket] = after;
      return;
    }
    while (this.get(before, Column.NextInBucket) !== node) before = this.get(before, Column.NextInBucket);
    this.set(before, Column.NextInBucket, after);
  }

  /** Reads the first rows of the buckets that are next to split, side by side. It overwrites the array. */
  private prefetchSplits(rows: Int32Array, count: number): void {
    for (let at = 0; at < count; at++) rows[at] = this.buckets[(this.nextToSplit + at) & this.bucketMask];
    for (let depth = 0; depth < 3; depth++) {
      for (let at = 0; at < count; at++) rows[at] = this.get(rows[at], Column.NextInBucket);
    }
  }

  private splitBucket(): void {
    let node = this.buckets[this.nextToSplit];
    this.buckets[this.nextToSplit++] = NO_NODE;
    while (node !== NO_NODE) {
      const next = this.get(node, Column.NextInBucket);
      this.index(node);
      node = next;
    }
    if (this.nextToSplit <= this.bucketMask) return;
    this.bucketMask = 2 * this.bucketMask + 1;
    this.nextToSplit = 0;
    const larger = new Int32Array(2 * this.buckets.length);
    larger.set(this.buckets);
    this.buckets = larger;
  }
}
