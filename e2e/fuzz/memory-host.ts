import { posix } from 'node:path';
import { setImmediate as afterPromises } from 'node:timers/promises';
import type { Disk, File, Host, Socket, SocketHandler } from '@quorate/host';
import type { Dice } from './mutate';

export class MemorySocket implements Socket {
  readonly remote = { host: '127.0.0.1', port: 1 };
  readonly unsentBytes = 0;
  open = true;

  constructor(readonly write: (bytes: Uint8Array) => void = () => undefined) {}

  pause(): void {}
  resume(): void {}

  end(): void {
    this.open = false;
  }

  destroy(): void {
    this.open = false;
  }
}

function fileOver(content: { bytes: Buffer }): File {
  const write = async (position: number, bytes: Uint8Array) => {
    const end = position + bytes.length;
    if (end > content.bytes.length) content.bytes = Buffer.concat([content.bytes], end);
    content.bytes.set(bytes, position);
  };
  return {
    write,
    writeSynced: write,
    size: async () => content.bytes.length,
    read: async (position, length) => Buffer.from(content.bytes.subarray(position, position + length)),
    truncate: async (length) => void (content.bytes = content.bytes.subarray(0, length)),
    sync: async () => undefined,
    close: async () => undefined,
  };
}

/** A host without delays or faults, which costs a fraction of the simulator's. Its time stands still. */
export class MemoryHost implements Host {
  readonly files = new Map<string, { bytes: Buffer }>();
  /** Of the port that was opened last. */
  accept!: (socket: Socket) => SocketHandler;
  private readonly deferred: (() => void)[] = [];

  constructor(readonly random: Dice) {}

  readonly clock = {
    monotonicMs: () => 0,
    wallMs: () => 1_700_000_000_000,
    after: (_, callback) => ((this.fireTimer = callback), { cancel: () => undefined }),
    endOfTurn: (callback) => void this.deferred.push(callback),
  };

  readonly network = {
    listen: async (_, accept) => ((this.accept = accept), { port: 1, close: () => undefined }),
    connect: () => new MemorySocket(),
  };

  readonly disk: Disk = {
    makeDirectory: async () => undefined,
    syncDirectory: async () => undefined,
    lock: async () => () => undefined,
    list: async (directory) =>
      [...this.files.keys()].filter((path) => posix.dirname(path) === directory).map((path) => posix.basename(path)),
    open: async (path) => fileOver(this.files.get(path)!),
    create: async (path) => fileOver(this.files.set(path, { bytes: Buffer.alloc(0) }).get(path)!),
    rename: async (from, to) => void this.files.set(to, this.files.get(from)!).delete(from),
    remove: async (path) => void this.files.delete(path),
  };

  /** The one that was set last. */
  fireTimer = (): void => undefined;

  endTurn(): void {
    while (this.deferred.length > 0) this.deferred.shift()!();
  }

  /** Ends turns until the disk has nothing left to do. */
  async settle(): Promise<void> {
    do {
      this.endTurn();
      await afterPromises();
    } while (this.deferred.length > 0);
  }

  async finish<T>(work: Promise<T>): Promise<T> {
    let done = false;
    const watched = work.finally(() => (done = true));
    watched.catch(() => undefined);
    while (!done) await this.settle();
    return watched;
  }
}
