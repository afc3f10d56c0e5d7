import type { Disk, File } from '@quorate/host';
import type { Process } from './process';
import type { StoredFile } from './stored-file';
import { systemError } from './system-error';
import type { DiskCall, Volume } from './volume';

const WAITS_FOR_STORAGE: ReadonlySet<DiskCall> = new Set(['writeSynced', 'sync', 'syncDirectory']);

/** What a call does when it reaches the system. It returns what it does on completion. */
type Steps<T> = () => () => T;

/** One process's calls to its machine's disk. Calls that overlap may take effect in any order, as on a thread pool. */
export class FakeDisk implements Disk {
  readonly volume: Volume;

  constructor(readonly process: Process) {
    this.volume = process.machine.volume;
  }

  makeDirectory(path: string): Promise<void> {
    return this.quickCall('makeDirectory', path, () => this.volume.makeDirectory(path));
  }

  lock(path: string): Promise<(() => void) | null> {
    const { locks } = this.volume;
    return this.quickCall('lock', path, () => {
      if (locks.has(path)) return null;
      locks.add(path);
      return () => void (this.process.alive && locks.delete(path));
    });
  }

  list(directory: string): Promise<string[]> {
    return this.quickCall('list', directory, () => this.process.dice.shuffled(this.volume.list(directory)));
  }

  open(path: string): Promise<File> {
    return this.quickCall('open', path, () => new FakeFile(this, path, this.volume.open(path)));
  }

  create(path: string): Promise<File> {
    return this.quickCall('create', path, () => new FakeFile(this, path, this.volume.create(path)));
  }

  rename(from: string, to: string): Promise<void> {
    return this.quickCall('rename', to, () => this.volume.rename(from, to));
  }

  remove(path: string): Promise<void> {
    return this.quickCall('remove', path, () => this.volume.remove(path));
  }

  syncDirectory(path: string): Promise<void> {
    return this.call('syncDirectory', path, () => {
      const changes = this.volume.unsyncedNames(path);
      return () => this.volume.syncNames(changes);
    });
  }

  quickCall<T>(call: DiskCall, path: string, effect: () => T): Promise<T> {
    return this.call(call, path, () => effect);
  }

  call<T>(call: DiskCall, path: string, steps: Steps<T>, beforeFailing?: () => void): Promise<T> {
    const { process, volume } = this;
    const { dice } = process;
    return new Promise((resolve, reject) => {
      const stage = (delayMs: number, action: () => void): void => {
        process.scheduler.after(delayMs, () => {
          try {
            if (process.alive) action();
          } catch (error) {
            const failure = error as Error;
            process.deliver(() => reject(failure));
          }
        });
      };
      const complete = (finish: () => T): void => {
        const result = finish();
        process.world.trace?.(process.name, `disk ${call} ${path}`);
        volume.onCall?.(call, path);
        process.deliver(() => resolve(result));
      };
      stage(dice.between(0.01, 0.1 + volume.extraCallMs), () => {
        const code = volume.failure?.(call, path);
        if (code !== undefined) {
          beforeFailing?.();
          throw systemError(code, `${call} '${path}'`);
        }
        const finish = steps();
        if (!WAITS_FOR_STORAGE.has(call)) complete(finish);
        else stage(volume.syncMs * dice.between(0.5, 1.5) + volume.extraSyncMs, () => complete(finish));
      });
    });
  }
}

class FakeFile implements File {
  private closed = false;

  constructor(
    private readonly disk: FakeDisk,
    private readonly path: string,
    private readonly file: StoredFile,
  ) {}

  size(): Promise<number> {
    return this.call('size', () => () => this.file.bytes.length);
  }

  read(position: number, length: number): Promise<Buffer> {
    return this.call('read', () => () => Buffer.from(this.file.bytes.subarray(position, position + length)));
  }

  write(position: number, bytes: Uint8Array): Promise<void> {
    const steps = () => () => void this.file.write(position, bytes);
    return this.call('write', steps, () => this.writePart(position, bytes));
  }

  writeSynced(position: number, bytes: Uint8Array): Promise<void> {
    const steps: Steps<void> = () => {
      const change = this.file.write(position, bytes);
      return () => this.file.sync([change]);
    };
    return this.call('writeSynced', steps, () => this.writePart(position, bytes));
  }

  truncate(length: number): Promise<void> {
    return this.call('truncate', () => () => void this.file.truncate(length));
  }

  sync(): Promise<void> {
    return this.call('sync', () => {
      const changes = this.file.unsyncedChanges;
      return () => this.file.sync(changes);
    });
  }

  close(): Promise<void> {
    return this.call('close', () => () => void (this.closed = true));
  }

  /** A write that fails may have written any part of its bytes. */
  private writePart(position: number, bytes: Uint8Array): void {
    const length = this.disk.process.dice.integer(0, bytes.length);
    if (length > 0) this.file.write(position, bytes.subarray(0, length));
  }

  private call<T>(call: DiskCall, steps: Steps<T>, beforeFailing?: () => void): Promise<T> {
    const checked: Steps<T> = () => {
      if (this.closed) throw systemError('EBADF', `${call} '${this.path}'`);
      return steps();
    };
    return this.disk.call(call, this.path, checked, beforeFailing);
  }
}
