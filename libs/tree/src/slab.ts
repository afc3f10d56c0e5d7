import { type Memory, memoryOf, NO_MEMORY } from '@quorate/protocol';

const PAGE_BYTES = 1 << 20;
const FIRST_PAGE_BYTES = 1 << 14;
/** A larger block gets a page of its own, which goes back to the system when it is freed. */
const MAX_SHARED_BYTES = 1 << 14;
const NO_PAGE = -1;

const GRAIN_BITS = 2;

/** Rounds up to one of 32 sizes per power of two, so that at most 3% of a block is wasted. */
export function blockSize(bytes: number): number {
  const step = 1 << Math.max(GRAIN_BITS, 26 - Math.clz32(bytes));
  return (bytes + step - 1) & -step;
}

/** Blocks of bytes outside the JavaScript heap. Freed blocks of each size form a list through their first 8 bytes. */
export class Slab {
  readonly pages: Memory[] = [];
  /** Where {@link allocate} put the last block. */
  page = 0;
  offset = 0;

  private readonly freePages = new Int32Array((MAX_SHARED_BYTES >> GRAIN_BITS) + 1).fill(NO_PAGE);
  private readonly freeOffsets = new Int32Array(this.freePages.length);
  private readonly vacantPages: number[] = [];
  private openPage = NO_PAGE;
  private openPageBytes = FIRST_PAGE_BYTES / 2;
  private openOffset = this.openPageBytes;

  allocate(bytes: number): void {
    const size = blockSize(bytes);
    if (size > MAX_SHARED_BYTES) {
      this.page = this.addPage(size);
      this.offset = 0;
    } else if (this.freePages[size >> GRAIN_BITS] !== NO_PAGE) {
      this.page = this.freePages[size >> GRAIN_BITS];
      this.offset = this.freeOffsets[size >> GRAIN_BITS];
      const { view } = this.pages[this.page];
      this.freePages[size >> GRAIN_BITS] = view.getInt32(this.offset);
      this.freeOffsets[size >> GRAIN_BITS] = view.getInt32(this.offset + 4);
    } else {
      if (this.openOffset + size > this.openPageBytes) {
        this.openPageBytes = Math.min(2 * this.openPageBytes, PAGE_BYTES);
        this.openPage = this.addPage(this.openPageBytes);
        this.openOffset = 0;
      }
      this.page = this.openPage;
      this.offset = this.openOffset;
      this.openOffset += size;
    }
  }

  free(page: number, offset: number, bytes: number): void {
    const size = blockSize(bytes);
    if (size > MAX_SHARED_BYTES) {
      this.pages[page] = NO_MEMORY;
      this.vacantPages.push(page);
      return;
    }
    const { view } = this.pages[page];
    view.setInt32(offset, this.freePages[size >> GRAIN_BITS]);
    view.setInt32(offset + 4, this.freeOffsets[size >> GRAIN_BITS]);
    this.freePages[size >> GRAIN_BITS] = page;
    this.freeOffsets[size >> GRAIN_BITS] = offset;
  }

  private addPage(bytes: number): number {
    const page = this.vacantPages.pop() ?? this.pages.length;
    this.pages[page] = memoryOf(Buffer.allocUnsafeSlow(bytes));
    return page;
  }
}
