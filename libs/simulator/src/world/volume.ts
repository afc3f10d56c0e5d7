import { posix } from 'node:path';
import type { Dice } from './dice';
import { type Losses, StoredFile } from './stored-file';
import { systemError } from './system-error';

export type DiskCall =
  | 'makeDirectory'
  | 'lock'
  | 'list'
  | 'open'
  | 'create'
  | 'rename'
  | 'remove'
  | 'syncDirectory'
  | 'size'
  | 'read'
  | 'write'
  | 'writeSynced'
  | 'truncate'
  | 'sync'
  | 'close';

/** A creation, a removal or, with both names, a rename. */
export interface NameChange {
  readonly directory: string;
  readonly removed?: string;
  readonly added?: readonly [path: string, file: StoredFile];
}

function applyTo(names: Map<string, StoredFile>, { removed, added }: NameChange): void {
  if (removed !== undefined) names.delete(removed);
  if (added !== undefined) names.set(...added);
}

/** A machine's disk. It outlives the machine's processes, and so does its cache until the power fails. */
export class Volume {
  /** What a call that waits for stable storage usually takes. */
  syncMs = 1;
  /** Added to each such call while the disk is slow. */
  extraSyncMs = 0;
  /** The most that is added to any call, as when the thread pool is busy. */
  extraCallMs = 0;
  /** Returns the code of the error that a call fails with, if it is to fail. */
  failure: ((call: DiskCall, path: string) => string | undefined) | null = null;
  /** Hears of each call when it has taken effect, before the caller does. */
  onCall: ((call: DiskCall, path: string) => void) | null = null;
  /** The target of every rename so far. */
  readonly renamed: string[] = [];
  readonly locks = new Set<string>();
  private readonly directories = new Set(['/']);
  private readonly stableNames = new Map<string, StoredFile>();
  private names = new Map<string, StoredFile>();
  private nameChanges: NameChange[] = [];

  get paths(): string[] {
    return [...this.names.keys()];
  }

  holdsDurably(bytes: Buffer): boolean {
    return [...this.stableNames.values()].some((file) => file.holdsDurably(bytes));
  }

  makeDirectory(path: string): void {
    for (let made = path; !this.directories.has(made); made = posix.dirname(made)) this.directories.add(made);
  }

  list(directory: string): string[] {
    if (!this.directories.has(directory)) throw systemError('ENOENT', `scandir '${directory}'`);
    return [...this.directories, ...this.names.keys()]
      .filter((path) => path !== '/' && posix.dirname(path) === directory)
      .map((path) => posix.basename(path));
  }

  open(path: string): StoredFile {
    const file = this.names.get(path);
    if (file === undefined) throw systemError('ENOENT', `open '${path}'`);
    return file;
  }

  create(path: string): StoredFile {
    const directory = posix.dirname(path);
    if (!this.directories.has(directory)) throw systemError('ENOENT', `open '${path}'`);
    if (this.names.has(path)) this.open(path).truncate(0);
    else this.change({ directory, added: [path, new StoredFile()] });
    return this.open(path);
  }

  rename(from: string, to: string): void {
    this.change({ directory: posix.dirname(to), removed: from, added: [to, this.open(from)] });
    this.renamed.push(to);
  }

  remove(path: string): void {
    this.open(path);
    this.change({ directory: posix.dirname(path), removed: path });
  }

  /** Removes every file for good. */
  erase(): void {
    this.names.clear();
    this.stableNames.clear();
    this.nameChanges = [];
  }

  unsyncedNames(directory: string): NameChange[] {
    return this.nameChanges.filter((change) => change.directory === directory);
  }

  syncNames(changes: readonly NameChange[]): void {
    for (const change of changes) if (this.nameChanges.includes(change)) applyTo(this.stableNames, change);
    this.nameChanges = this.nameChanges.filter((change) => !changes.includes(change));
  }

  /** Undoes any part of what was not synced, and says how much that was. */
  losePower(dice: Dice): Losses & { names: number } {
    const kept = this.nameChanges.filter(() => dice.chance(0.5));
    const losses = { dropped: 0, torn: 0, names: this.nameChanges.length - kept.length };
    this.syncNames(kept);
    this.nameChanges = [];
    this.names = new Map(this.stableNames);
    for (const file of this.names.values()) file.losePower(dice, losses);
    return losses;
  }

  private change(change: NameChange): void {
    applyTo(this.names, change);
    this.nameChanges.push(change);
  }
}
