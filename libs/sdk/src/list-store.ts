import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ClientHost, formatAddress, parseConnectString } from '@quorate/client';
import type { Instance } from './layout/instances';
import { parseObject } from './layout/json';
import { asError, type ErrorHandler } from './listeners';

const FORMAT = 1;
/** A busy service's list is written this often at most. */
const SAVE_INTERVAL_MS = 1000;

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** One ensemble's last good lists on disk, a file for each service. They are read only when it cannot be reached. */
export class ListStore {
  private readonly ensemble: string;
  private readonly unsaved = new Map<string, () => readonly Instance[]>();
  private saving: Promise<void> = Promise.resolve();
  private timer: { cancel(): void } | undefined;
  private hasFailed = false;

  constructor(
    private readonly cacheDir: string | undefined,
    connectString: string,
    private readonly onError: ErrorHandler,
  ) {
    const { addresses, chroot } = parseConnectString(connectString);
    this.ensemble = digest(`${addresses.map(formatAddress).sort().join()}${chroot}`);
  }

  async holdsAny(): Promise<boolean> {
    try {
      return (await readdir(this.directory)).some((name) => name.endsWith('.json'));
    } catch {
      return false;
    }
  }

  /** Null if there is no such list, or its file is damaged. */
  async load(service: string): Promise<Instance[] | null> {
    try {
      const { format, checksum, instances } = parseObject(await readFile(this.fileOf(service))) ?? {};
      return format === FORMAT && checksum === digest(JSON.stringify(instances)) ? (instances as Instance[]) : null;
    } catch {
      return null;
    }
  }

  /** `instances` is called when the list is written. */
  save(service: string, instances: () => readonly Instance[], clock: ClientHost['clock']): void {
    this.unsaved.set(service, instances);
    const saveAfter = (delayMs: number): void => {
      this.timer = clock.after(delayMs, () => {
        const wasBusy = this.unsaved.size > 0;
        void this.flush();
        if (wasBusy) saveAfter(SAVE_INTERVAL_MS);
      });
    };
    if (this.timer === undefined) saveAfter(0);
  }

  /** Never rejects. The first failure goes to `onError`. */
  flush(): Promise<void> {
    this.timer?.cancel();
    this.timer = undefined;
    return (this.saving = this.saving.then(async () => {
      const lists = [...this.unsaved];
      this.unsaved.clear();
      for (const [service, instances] of lists) await this.write(service, instances()).catch(this.report);
    }));
  }

  private get directory(): string {
    const cacheHome = (): string => process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
    return join(this.cacheDir || process.env.QUORATE_CACHE_DIR || join(cacheHome(), 'quorate'), this.ensemble);
  }

  private fileOf(service: string): string {
    return join(this.directory, `${digest(service)}.json`);
  }

  /** Processes share these files, so each is replaced in one step. */
  private async write(service: string, instances: readonly Instance[]): Promise<void> {
    const list = JSON.stringify(instances);
    const head = JSON.stringify({ format: FORMAT, service, checksum: digest(list) }).slice(0, -1);
    const draft = join(this.directory, `${randomUUID()}.tmp`);
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    try {
      await writeFile(draft, `${head},"instances":${list}}`, { mode: 0o600 });
      await rename(draft, this.fileOf(service));
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  }

  private readonly report = (error: unknown): void => {
    if (this.hasFailed) return;
    this.hasFailed = true;
    const advice = 'Set cacheDir or QUORATE_CACHE_DIR to a folder that can be written, or cacheDir: false';
    this.onError(new Error(`Instance lists are not kept on disk: ${asError(error).message}. ${advice}`));
  };
}
