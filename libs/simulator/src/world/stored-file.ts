import type { Dice } from './dice';

const SECTOR_BYTES = 512;

/** Bytes that read as zeros wherever nothing was written. */
class Content {
  length = 0;
  private memory = Buffer.alloc(0);

  get bytes(): Buffer {
    return this.memory.subarray(0, this.length);
  }

  resize(length: number): void {
    if (length > this.memory.length) this.memory = Buffer.concat([this.bytes], Math.max(length, 2 * this.length, 256));
    else if (length < this.length) this.memory.fill(0, length, this.length);
    this.length = length;
  }

  apply({ position, bytes }: Pick<Change, 'position' | 'bytes'>): void {
    if (bytes === null) return this.resize(position);
    this.resize(Math.max(this.length, position + bytes.length));
    this.memory.set(bytes, position);
  }
}

/** A write, or without bytes a truncation. */
export interface Change {
  readonly position: number;
  readonly bytes: Buffer | null;
  synced: boolean;
}

export interface Losses {
  dropped: number;
  torn: number;
}

/** A file twice over: as programs see it, and as it is on stable storage. */
export class StoredFile {
  /** Where the newest write began. Damage from there on cannot be told from a torn write. */
  lastWriteAt = 0;
  private cached = new Content();
  private readonly stable = new Content();
  private changes: Change[] = [];

  get bytes(): Buffer {
    return this.cached.bytes;
  }

  get unsyncedChanges(): Change[] {
    return [...this.changes];
  }

  /** Whether these bytes, written in one piece, would survive a power cut. */
  holdsDurably(wanted: Buffer): boolean {
    return (
      this.stable.bytes.lastIndexOf(wanted) >= 0 ||
      this.changes.some(({ synced, bytes }) => synced && bytes?.includes(wanted))
    );
  }

  write(position: number, bytes: Uint8Array): Change {
    this.lastWriteAt = position;
    return this.add({ position, bytes: Buffer.from(bytes), synced: false });
  }

  truncate(length: number): Change {
    this.lastWriteAt = 0;
    return this.add({ position: length, bytes: null, synced: false });
  }

  sync(changes: readonly Change[]): void {
    for (const change of changes) change.synced = true;
    while (this.changes[0]?.synced) this.stable.apply(this.changes.shift()!);
  }

  /** Flips a bit of the medium itself. */
  rot(position: number): void {
    for (const { bytes } of [this.cached, this.stable]) if (position < bytes.length) bytes[position] ^= 0x10;
  }

  /** Keeps what was synced. Each other change is kept, dropped or torn, whatever became of those before it. */
  losePower(dice: Dice, losses: Losses): void {
    for (const change of this.changes) {
      const fate = change.synced ? 'kept' : dice.pick(['kept', 'dropped', 'dropped', 'torn'] as const);
      if (fate === 'kept') this.stable.apply(change);
      else if (fate === 'dropped' || change.bytes === null) losses.dropped++;
      else {
        this.tear(change.position, change.bytes, dice);
        losses.torn++;
      }
    }
    this.changes = [];
    this.cached = new Content();
    this.cached.apply({ position: 0, bytes: this.stable.bytes });
  }

  /** Stores the start of a write or some of its sectors. The new length may be stored although the bytes are not. */
  private tear(position: number, bytes: Buffer, dice: Dice): void {
    if (dice.chance(0.5)) this.stable.resize(Math.max(this.stable.length, position + bytes.length));
    if (dice.chance(0.5)) {
      return this.stable.apply({ position, bytes: bytes.subarray(0, dice.integer(0, bytes.length - 1)) });
    }
    for (let start = 0, end; start < bytes.length; start = end) {
      end = start + SECTOR_BYTES - ((position + start) % SECTOR_BYTES);
      if (dice.chance(0.5)) this.stable.apply({ position: position + start, bytes: bytes.subarray(start, end) });
    }
  }

  private add(change: Change): Change {
    this.cached.apply(change);
    this.changes.push(change);
    return change;
  }
}
