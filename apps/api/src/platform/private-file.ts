import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { link, mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

/**
 * The line of text in `path`. If there is no such file, it is made from `generate`, with mode 0600. It appears whole
 * or not at all, it is on disk before anything relies on it, and of two processes that race, both get the same text.
 */
export async function readOrCreatePrivateFile(path: string, generate: () => string): Promise<string> {
  if (!existsSync(path)) {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const draft = `${path}.${randomUUID()}`;
    try {
      await writeFile(draft, `${generate()}\n`, { mode: 0o600, flush: true });
      await link(draft, path);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    } finally {
      await rm(draft, { force: true });
    }
    await syncDirectory(dirname(path));
  }
  return (await readFile(path, 'utf8')).trim();
}

async function syncDirectory(path: string): Promise<void> {
  if (process.platform === 'win32') return; // Windows cannot open a directory.
  const directory = await open(path, 'r');
  await directory.sync().finally(() => directory.close());
}
