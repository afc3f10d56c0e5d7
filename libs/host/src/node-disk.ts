import fs from 'node:fs';
import { mkdir, open, readdir, rename, stat, unlink } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { promisify } from 'node:util';
import type { Disk, File } from './host';

const OWNER_ONLY_FILE = 0o600;
const OWNER_ONLY_DIRECTORY = 0o700;
const LARGE_FILE_BYTES = 128 << 20;
const SHRINK_STEP_BYTES = 16 << 20;
const SQLITE_BUSY = 5;

/** On Linux a write under O_DSYNC is a write and an fdatasync in one trip to the thread pool. Elsewhere it is weaker. */
const HAS_SYNCED_WRITES = process.platform === 'linux';

const openDescriptor = promisify(fs.open);
const closeDescriptor = promisify(fs.close);
const readDescriptor = promisify(fs.read);
const statDescriptor = promisify(fs.fstat);
const syncDescriptor = promisify(fs.fdatasync);
const truncateDescriptor = promisify(fs.ftruncate);

function writeAll(descriptor: number, position: number, bytes: Uint8Array): Promise<void> {
  return new Promise((resolve, reject) => {
    fs.write(descriptor, bytes, 0, bytes.length, position, (error, written) => {
      if (error !== null) reject(error);
      else
        resolve(written < bytes.length ? writeAll(descriptor, position + written, bytes.subarray(written)) : undefined);
    });
  });
}

class NodeFile implements File {
  private syncedDescriptor: number | undefined;

  constructor(
    private readonly path: string,
    private readonly descriptor: number,
  ) {}

  async size(): Promise<number> {
    return (await statDescriptor(this.descriptor)).size;
  }

  async read(position: number, length: number): Promise<Buffer> {
    const bytes = Buffer.allocUnsafe(length);
    let done = 0;
    while (done < length) {
      const { bytesRead } = await readDescriptor(this.descriptor, bytes, done, length - done, position + done);
      if (bytesRead === 0) break;
      done += bytesRead;
    }
    return bytes.subarray(0, done);
  }

  write(position: number, bytes: Uint8Array): Promise<void> {
    return writeAll(this.descriptor, position, bytes);
  }

  writeSynced(position: number, bytes: Uint8Array): Promise<void> {
    if (!HAS_SYNCED_WRITES) return this.write(position, bytes).then(() => this.sync());
    if (this.syncedDescriptor !== undefined) return writeAll(this.syncedDescriptor, position, bytes);
    return openDescriptor(this.path, fs.constants.O_WRONLY | fs.constants.O_DSYNC).then((descriptor) =>
      writeAll((this.syncedDescriptor = descriptor), position, bytes),
    );
  }

  truncate(length: number): Promise<void> {
    return truncateDescriptor(this.descriptor, length);
  }

  sync(): Promise<void> {
    return syncDescriptor(this.descriptor);
  }

  async close(): Promise<void> {
    if (this.syncedDescriptor !== undefined) await closeDescriptor(this.syncedDescriptor);
    await closeDescriptor(this.descriptor);
  }
}

async function syncDirectory(path: string): Promise<void> {
  // Windows cannot open a directory, and journals its names itself.
  if (process.platform === 'win32') return;
  const directory = await open(path, 'r');
  await directory.sync().finally(() => directory.close());
}

/** Freeing a large file at once holds up the log's fsyncs for 20 to 200 ms, so it is shrunk after it has lost its name. */
async function remove(path: string): Promise<void> {
  if ((await stat(path)).size <= LARGE_FILE_BYTES) return unlink(path);
  const file = await open(path, 'r+');
  try {
    await unlink(path);
    const { size, nlink } = await file.stat();
    // Another name for it may be somebody's backup.
    if (nlink > 0) return;
    for (let left = size - SHRINK_STEP_BYTES; left > 0; left -= SHRINK_STEP_BYTES) {
      await file.truncate(left);
      await file.datasync();
    }
  } finally {
    await file.close();
  }
}

/** Node has no file locks of its own. SQLite's are the system's, so that kill -9 frees them at once. */
async function lock(path: string): Promise<(() => void) | null> {
  // Checked first, because SQLite does not say why it cannot open a file.
  await fs.promises.access(dirname(path), fs.constants.R_OK | fs.constants.W_OK);
  const database = new DatabaseSync(path);
  try {
    database.exec('PRAGMA journal_mode=MEMORY; PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE');
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return null;
    throw error;
  }
  return () => database.close();
}

export const nodeDisk: Disk = {
  async makeDirectory(path: string): Promise<void> {
    const first = await mkdir(resolve(path), { recursive: true, mode: OWNER_ONLY_DIRECTORY });
    if (first === undefined) return;
    for (let made = resolve(path); made.length >= first.length; made = dirname(made)) {
      await syncDirectory(dirname(made));
    }
  },
  lock,
  list: (directory) => readdir(directory),
  open: async (path) => new NodeFile(path, await openDescriptor(path, 'r+')),
  create: async (path) => new NodeFile(path, await openDescriptor(path, 'w+', OWNER_ONLY_FILE)),
  rename,
  remove,
  syncDirectory,
};
