import { copyBytes, type Memory, memoryOf, NO_MEMORY } from '@quorate/protocol';
import { Batch } from './batch';

enum Column {
  LastZxid,
  /** The state's digest once the batch is applied. */
  Digest,
  /** The size of all batches up to this one, with their rows. */
  TotalBytes,
  Page,
  Start,
  End,
  Count,
}

const ROW_BYTES = Column.Count * Float64Array.BYTES_PER_ELEMENT;
const MAX_PAGE_BYTES = 4 << 20;
const MAX_SPARE_PAGES = 2;

/**
 * Consecutive batches, each known by an index that it keeps. Their bytes lie in pages that are used again and their
 * numbers in one array, so that a steady stream of them leaves nothing for the garbage collector.
 */
export class BatchQueue {
  /** The batch at this index has lost its entries, and only marks where the queue starts. */
  first = 0;
  last = 0;
  /** A ring, whose number of rows is a power of two. */
  private rows = new Float64Array(4 * Column.Count);
  private rowMask = 3;
  private readonly pages: Memory[] = [NO_MEMORY];
  private firstPage = 0;
  private readonly sparePages: Memory[] = [];

  constructor(startZxid: number) {
    this.set(0, Column.LastZxid, startZxid);
  }

  /** Valid until the batch is dropped. */
  at(index: number): Batch {
    const page = this.pages[this.get(index, Column.Page) - this.firstPage];
    return new Batch(page, this.get(index, Column.Start), this.get(index, Column.End));
  }

  lastZxidAt(index: number): number {
    return this.get(index, Column.LastZxid);
  }

  digestAt(index: number): number {
    return this.get(index, Column.Digest);
  }

  setDigest(index: number, digest: number): void {
    this.set(index, Column.Digest, digest);
  }

  /** The size of the batches after `from`, up to `to`. */
  bytesBetween(from: number, to: number): number {
    return this.get(to, Column.TotalBytes) - this.get(from, Column.TotalBytes);
  }

  /** The first batch that ends at `zxid` or later, or else the last. */
  indexReaching(zxid: number): number {
    let [low, high] = [this.first, this.last];
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if (this.lastZxidAt(middle) < zxid) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Copies the batch. */
  push({ memory, start, length, lastZxid }: Batch): void {
    const { pages, last: previous } = this;
    let at = this.get(previous, Column.End);
    if (at + length > pages[pages.length - 1].bytes.length) {
      pages.push(this.pageFor(length));
      at = 0;
    }
    copyBytes(memory, start, pages[pages.length - 1], at, length);
    if (previous - this.first === this.rowMask) this.growRows();
    const index = ++this.last;
    this.set(index, Column.LastZxid, lastZxid);
    this.set(index, Column.TotalBytes, this.get(previous, Column.TotalBytes) + length + ROW_BYTES);
    this.set(index, Column.Page, this.firstPage + pages.length - 1);
    this.set(index, Column.Start, at);
    this.set(index, Column.End, at + length);
  }

  dropAfter(index: number): void {
    this.last = index;
    this.pages.length = this.get(index, Column.Page) - this.firstPage + 1;
  }

  dropFirst(): void {
    if (this.get(++this.first, Column.Page) === this.firstPage) return;
    const page = this.pages.shift()!;
    this.firstPage++;
    if (this.sparePages.length < MAX_SPARE_PAGES && page.bytes.length <= MAX_PAGE_BYTES) this.sparePages.push(page);
  }

  /** Pages grow with the queue, so that a short one stays small. */
  private pageFor(length: number): Memory {
    const ample = 2 ** Math.ceil(Math.log2(this.bytesBetween(this.first, this.last) + 2 * length));
    const size = Math.max(length, Math.min(ample, MAX_PAGE_BYTES));
    const spare = this.sparePages.pop();
    return spare !== undefined && spare.bytes.length >= size ? spare : memoryOf(Buffer.allocUnsafeSlow(size));
  }

  /** In a ring of twice the size, a row belongs at its old place in one half or the other. */
  private growRows(): void {
    const { rows } = this;
    this.rows = new Float64Array(2 * rows.length);
    this.rows.set(rows);
    this.rows.set(rows, rows.length);
    this.rowMask = 2 * this.rowMask + 1;
  }

  private get(index: number, column: Column): number {
    return this.rows[(index & this.rowMask) * Column.Count + column];
  }

  private set(index: number, column: Column, value: number): void {
    this.rows[(index & this.rowMask) * Column.Count + column] = value;
  }
}
