import { counterOf, DecodeError, epochOf, hex, zxidOf } from '@quorate/protocol';
import {
  DamageError,
  type DataDirs,
  findZooKeeperFiles,
  readZooKeeperLog,
  readZooKeeperPosition,
  readZooKeeperSnapshot,
  type ZooKeeperFile,
  type ZooKeeperFiles,
} from '@quorate/storage';
import { ZooKeeperReplay } from '@quorate/tree';
import { stat } from 'node:fs/promises';
import { host, type Image, imageOf, newHashSeed, TransferError } from './image';

const OTHER_MEMBER = 'Import from another member, or from a complete copy.';
/** Where the history of a standalone server and of an ensemble begins. */
const FIRST_ZXIDS = [1, zxidOf(1, 1)];

export interface ImportOptions extends DataDirs {
  /** Takes a snapshot that has no logs beside it for the whole state. */
  readonly snapshotOnly?: boolean;
  /** Only warns if the result is not what ZooKeeper's digest says. */
  readonly ignoreDigest?: boolean;
  readonly onProgress?: (doneBytes: number, totalBytes: number) => void;
}

export interface Imported extends Image {
  /** The snapshot that was used, if any, and the number of log records applied to it. */
  readonly snapshot: string | null;
  readonly records: number;
  readonly digest: 'matches' | 'differs' | 'not recorded';
  readonly warnings: readonly string[];
}

/** Reads a stopped Apache ZooKeeper member's state. It opens the member's files only to read them. */
export async function importZooKeeper(options: ImportOptions): Promise<Imported> {
  const files = await findZooKeeperFiles(host.disk, options);
  if (files.directories.length === 0) {
    const cure = "Give ZooKeeper's zoo.cfg, or the dataDir that it names.";
    throw new TransferError(`${options.dataDir} has no version-2 directory with snapshots or logs. ${cure}`);
  }
  try {
    return await new Import(files, options).run();
  } catch (error) {
    if (!(error instanceof DamageError || error instanceof DecodeError)) throw error;
    throw new TransferError(`${error.message.replace(/^the /, 'The ')}. ${OTHER_MEMBER}`, { cause: error });
  }
}

class Import {
  private replay = new ZooKeeperReplay(newHashSeed());
  private zxid = 0;
  private records = 0;
  private readonly warnings: string[] = [];
  private doneBytes = 0;
  private totalBytes = 0;

  constructor(
    private readonly files: ZooKeeperFiles,
    private readonly options: ImportOptions,
  ) {}

  async run(): Promise<Imported> {
    this.checkForLogs();
    const snapshot = await this.loadNewestSnapshot();
    for (const log of this.logsAfter(this.zxid)) await this.replayLog(log);
    this.checkEnd();
    const position = await readZooKeeperPosition(await findZooKeeperFiles(host.disk, this.options));
    if (position.zxid > this.zxid && counterOf(position.zxid) > 0) {
      throw new TransferError('ZooKeeper wrote more while its files were being read. Stop it, and import again.');
    }
    const digest = this.checkDigest();
    const { tree, droppedEphemerals } = this.replay.finish(this.zxid);
    if (droppedEphemerals > 0) {
      this.warnings.push(`Left out ${droppedEphemerals} ephemeral znodes whose sessions had ended.`);
    }
    const { records, warnings } = this;
    return { ...imageOf(tree, position.epoch, position), snapshot, records, digest, warnings };
  }

  /** Nothing in a snapshot tells that later writes exist, so leaving out dataLogDir would lose them unnoticed. */
  private checkForLogs(): void {
    const { logs, directories } = this.files;
    if (logs.length > 0 || this.options.snapshotOnly) return;
    throw new TransferError(
      `${directories[0]} has snapshots but no transaction log, which is where the latest writes are. ` +
        "Give ZooKeeper's dataLogDir with --data-log-dir or, if there are no logs at all, add --snapshot-only.",
    );
  }

  private logsAfter(zxid: number): readonly ZooKeeperFile[] {
    const { logs } = this.files;
    const first = logs.findLastIndex((log) => log.zxid <= zxid + 1);
    return logs.slice(Math.max(first, 0));
  }

  private async loadNewestSnapshot(): Promise<string | null> {
    const damage: DamageError[] = [];
    for (const snapshot of this.files.snapshots.toReversed()) {
      await this.expect([snapshot, ...this.logsAfter(snapshot.zxid)]);
      try {
        await readZooKeeperSnapshot(snapshot.path, this.replay, (bytes) => this.advance(bytes));
        this.zxid = snapshot.zxid;
        return snapshot.path;
      } catch (error) {
        if (!(error instanceof DamageError)) throw error;
        damage.push(error);
        this.warnings.push(`${error.message}. Older files were used in its place.`);
        this.replay = new ZooKeeperReplay(newHashSeed());
      }
    }
    if (!FIRST_ZXIDS.includes(this.files.logs.at(0)?.zxid ?? 0)) {
      throw damage.at(0) ?? new DamageError(`${this.files.directories[0]} has no snapshot for its logs to start from`);
    }
    await this.expect(this.files.logs);
    this.replay.startEmpty();
    return null;
  }

  private async replayLog({ path }: ZooKeeperFile): Promise<void> {
    const torn = await readZooKeeperLog(
      path,
      (zxid, record) => {
        if (zxid <= this.zxid) return;
        if (zxid !== this.zxid + 1 && !(epochOf(zxid) > epochOf(this.zxid) && counterOf(zxid) === 1)) {
          throw this.incomplete(`The writes between zxid ${hex(this.zxid)} and ${hex(zxid)}, in or before ${path},`);
        }
        this.replay.apply(record);
        this.zxid = zxid;
        this.records++;
      },
      (bytes) => this.advance(bytes),
    );
    if (torn) this.warnings.push(`${path} ends in a half-written record, as a crash leaves one. It was left out.`);
  }

  /** Snapshots, even damaged ones, and the names of logs show how far the history must go. */
  private checkEnd(): void {
    const { snapshots, logs } = this.files;
    // A counter of 0 marks the start of an epoch, and is no write. The last log's own first record may be unwritten.
    const named = [...snapshots.map(({ zxid }) => zxid), ...logs.map(({ zxid }) => zxid - 1)];
    const end = Math.max(this.replay.snapshotZxid, ...named.filter((zxid) => counterOf(zxid) > 0));
    if (end > this.zxid) throw this.incomplete(`The writes after zxid ${hex(this.zxid)}, up to ${hex(end)} at least,`);
  }

  private incomplete(writes: string): DamageError {
    const earlier = this.warnings.map((warning) => `${warning} `).join('');
    return new DamageError(`${earlier}${writes} are missing from the logs`);
  }

  private checkDigest(): Imported['digest'] {
    const { recordedDigest } = this.replay;
    if (recordedDigest === null) return 'not recorded';
    if (recordedDigest === this.replay.digest()) return 'matches';
    const problem = `The tree at zxid ${hex(this.zxid)} does not match the digest that ZooKeeper logged for it.`;
    if (!this.options.ignoreDigest) {
      throw new TransferError(`${problem} ${OTHER_MEMBER} If all give this result, --ignore-digest accepts it.`);
    }
    this.warnings.push(problem);
    return 'differs';
  }

  private async expect(files: readonly ZooKeeperFile[]): Promise<void> {
    const sizes = await Promise.all(files.map(async ({ path }) => (await stat(path)).size));
    this.totalBytes = sizes.reduce((sum, size) => sum + size, this.doneBytes);
  }

  private advance(bytes: number): void {
    this.options.onProgress?.((this.doneBytes += bytes), this.totalBytes);
  }
}
