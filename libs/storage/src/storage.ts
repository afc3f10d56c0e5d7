import type { Host } from '@quorate/host';
import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { Directory, type Draft, memberPath, STAGING_DIRECTORY } from './directory';
import { UnusableDirectoryError } from './errors';
import { LogFile, type LogStart } from './log-file';
import { type Checkpoint, writeAppend, writeSeal, writeTruncate } from './log-records';
import { recover, type Recovered, type Replay } from './recovery';
import { type MemberState, type StoredState, writeState } from './state-file';
import { WriteQueue } from './write-queue';
import type { DataDirs } from './zookeeper/files';
import { refuseUnimportedData } from './zookeeper/guard';

export interface StorageListener {
  warn(message: string): void;
  /** The disk refused something. Nothing is acknowledged from then on. */
  onFailure(error: Error): void;
}

export interface ChunkSource {
  /** A chunk is valid until the next call. */
  next(): Buffer | null;
  close(): void;
}

/** A leader's snapshot on its way to disk. */
export interface IncomingSnapshot {
  add(chunk: Buffer, onStored: () => void): void;
  install(checkpoint: Checkpoint): void;
  abort(): void;
}

/** A member's data directory. Changes become durable in the order of the calls. */
export class Storage {
  /** What has been logged since the last snapshot began. */
  logBytes: number;
  private readonly queue: WriteQueue;
  private log: LogFile | null;
  private stored: StoredState;
  private lastGeneration: number;
  private snapshotting: Promise<void> | null = null;
  private purging: Promise<void> = Promise.resolve();
  private closing = false;

  private constructor(
    private readonly directory: Directory,
    private readonly unlock: () => void,
    readonly recovered: Recovered,
    listener: StorageListener,
  ) {
    this.log = recovered.log;
    this.logBytes = recovered.logBytes;
    this.stored = recovered;
    this.lastGeneration = recovered.generation;
    this.queue = new WriteQueue(
      (block) => this.log?.append(block) ?? assert.fail('a damaged directory takes only a snapshot'),
      (error) => listener.onFailure(error),
    );
  }

  static async open(host: Host, dirs: DataDirs, replay: Replay, listener: StorageListener): Promise<Storage> {
    const { dataDir } = dirs;
    const directory = new Directory(host, memberPath(dataDir));
    await host.disk.makeDirectory(dataDir);
    await refuseUnfinishedRestore(host, dataDir);
    await refuseUnimportedData(directory, dirs);
    await host.disk.makeDirectory(directory.path);
    const unlock = await host.disk.lock(directory.pathOf('lock'));
    if (unlock === null) {
      throw new UnusableDirectoryError(
        `The data directory ${dataDir} is locked by another server. Stop that one, or choose another directory.`,
      );
    }
    try {
      const recovered = await recover(directory, replay, (message) => listener.warn(message));
      return new Storage(directory, unlock, recovered, listener);
    } catch (error) {
      unlock();
      throw error;
    }
  }

  get backlogBytes(): number {
    return this.queue.backlogBytes;
  }

  get canSnapshot(): boolean {
    return this.snapshotting === null && !this.closing;
  }

  /** Recovery applies the log only as far as `committedZxid`, because a leader may yet cut off the rest. */
  append(batch: Buffer, committedZxid: number): void {
    writeAppend(this.queue.block(), batch, committedZxid);
    this.logBytes += batch.length;
  }

  truncateAfter(zxid: number): void {
    writeTruncate(this.queue.block(), zxid);
  }

  /** Records a commit that must not wait for the next append. */
  markCommitted(zxid: number): void {
    writeSeal(this.queue.block(), zxid);
    this.queue.whenDone(() => undefined);
  }

  saveState(member: MemberState): void {
    this.queue.run(() => this.writeState({ member }));
  }

  whenDurable(callback: () => void): void {
    this.queue.whenDone(callback);
  }

  /** Starts a new log at the state that `source` encodes, and writes that beside the appends that go on. */
  snapshot(start: LogStart, source: ChunkSource): void {
    const generation = this.nextGeneration();
    const switched = new Promise<void>((resolve) => {
      this.queue.run(() => this.switchLog(generation, start));
      this.queue.whenDone(resolve);
    });
    this.snapshotting = switched
      .then(() => this.writeSnapshot(generation, source))
      .catch((error: Error) => this.queue.fail(error))
      .finally(() => {
        source.close();
        this.snapshotting = null;
      });
  }

  receiveSnapshot(): IncomingSnapshot {
    const { queue } = this;
    let draft: Draft;
    queue.run(async () => void (draft = await this.directory.draft()));
    return {
      add(chunk, onStored) {
        const copy = Buffer.from(chunk);
        queue.run(() => draft.add(copy));
        queue.whenDone(onStored);
      },
      install: (checkpoint) => {
        const generation = this.nextGeneration();
        queue.run(async () => {
          await draft.publish(`snapshot.${generation}`);
          await this.switchLog(generation, { ...checkpoint, unapplied: [] });
          this.purge();
        });
      },
      abort: () => queue.run(() => draft.discard()),
    };
  }

  /** Finishes what is queued, unless the disk has failed, and frees the directory. */
  async close(committedZxid: number): Promise<void> {
    this.closing = true;
    await this.queue.idle();
    if (this.log !== null) writeSeal(this.queue.block(), committedZxid);
    await this.queue.idle();
    if (!this.queue.failed) await this.snapshotting;
    await this.purging;
    await this.log?.close().catch((error: Error) => this.queue.fail(error));
    this.unlock();
  }

  private nextGeneration(): number {
    this.logBytes = 0;
    return ++this.lastGeneration;
  }

  private writeState(change: Partial<StoredState>): Promise<void> {
    const { member, generation } = { ...this.stored, ...change };
    return writeState(this.directory, (this.stored = { member, generation }));
  }

  private async switchLog(generation: number, start: LogStart): Promise<void> {
    const previous = this.log;
    this.log = await LogFile.create(this.directory, generation, start);
    await previous?.close();
    await this.writeState({ generation });
  }

  private async writeSnapshot(generation: number, source: ChunkSource): Promise<void> {
    const draft = await this.directory.draft();
    for (let chunk = source.next(); chunk !== null; chunk = source.next()) {
      await draft.add(chunk);
      if (this.closing) return draft.discard();
    }
    await draft.publish(`snapshot.${generation}`);
    this.purge();
  }

  /** Beside the queue, because removing a large file is slow. */
  private purge(): void {
    this.purging = this.purging.then(() => this.directory.purge()).catch((error: Error) => this.queue.fail(error));
  }
}

/** A restore that was interrupted may have moved the old files away, and starting would then make an empty tree. */
async function refuseUnfinishedRestore({ disk }: Host, dataDir: string): Promise<void> {
  if (!(await disk.list(dataDir)).includes(STAGING_DIRECTORY)) return;
  const staging = posix.join(dataDir, STAGING_DIRECTORY);
  throw new UnusableDirectoryError(
    `A restore or an import into ${dataDir} has not finished. Run it again, or remove ${staging} to give it up.`,
  );
}
