import { createHash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { type ClientHost, formatAddress, parseConnectString } from '@quorate/client';
import { parseObject } from './layout/json';
import { asError, type ErrorHandler } from './listeners';

const FORMAT = 1;
/** A file is written this often at most. */
export const SAVE_INTERVAL_MS = 1000;

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** What a process needs to start while one ensemble is down: a file for each instance list and each config. */
export class DiskStore {
  private readonly ensemble: string;
  private readonly unsaved = new Map<string, () => unknown>();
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

  /** Null if nothing is kept under this name, or its file is damaged. */
  async load<Content>(name: string): Promise<Content | null> {
    try {
      const { format, checksum, content } = parseObject(await readFile(this.fileOf(name))) ?? {};
      return format === FORMAT && checksum === digest(JSON.stringify(content)) ? (content as Content) : null;
    } catch {
      return null;
    }
  }

  /** `content` is called when the file is written: after `firstDelayMs`, unless a write is already due. */
  save(name: string, content: () => unknown, clock: ClientHost['clock'], firstDelayMs = 0): void {
    this.unsaved.set(name, content);
    const saveAfter = (delayMs: number): void => {
      this.timer = clock.after(delayMs, () => {
        const wasBusy = this.unsaved.size > 0;
        void this.flush();
        if (wasBusy) saveAfter(SAVE_INTERVAL_MS);
      });
    };
    if (this.timer === undefined) saveAfter(firstDelayMs);
  }

  /** Never rejects. The first failure goes to `onError`. */
  flush(): Promise<void> {
    this.timer?.cancel();
    this.timer = undefined;
    return (this.saving = this.saving.then(async () => {
      const files = [...this.unsaved];
      this.unsaved.clear();
      for (const [name, content] of files) await this.write(name, content()).catch(this.report);
    }));
  }

  private get directory(): string {
    const cacheHome = (): string => process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
    return join(this.cacheDir || process.env.QUORATE_CACHE_DIR || join(cacheHome(), 'quorate'), this.ensemble);
  }

  private fileOf(name: string): string {
    return join(this.directory, `${digest(name)}.json`);
  }

  /** Processes share these files, so each is replaced in one step. */
  private async write(name: string, content: unknown): Promise<void> {
    const json = JSON.stringify(content);
    const head = JSON.stringify({ format: FORMAT, name, checksum: digest(json) }).slice(0, -1);
    const draft = join(this.directory, `${randomUUID()}.tmp`);
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    try {
      await writeFile(draft, `${head},"content":${json}}`, { mode: 0o600 });
      await rename(draft, this.fileOf(name));
    } catch (error) {
      await rm(draft, { force: true });
      throw error;
    }
  }

  private readonly report = (error: unknown): void => {
    if (this.hasFailed) return;
    this.hasFailed = true;
    const advice = 'Set cacheDir or QUORATE_CACHE_DIR to a folder that can be written, or cacheDir: false';
    this.onError(new Error(`Config and instance lists are not kept on disk: ${asError(error).message}. ${advice}`));
  };
}
