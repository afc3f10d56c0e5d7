import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

export interface TempDir {
  path: string;
  remove(): void;
}

export function tempDir(label = 'test'): TempDir {
  const path = mkdtempSync(join(tmpdir(), `quorate-${label}-`));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}

/** A file of the build under test. */
export function built(file: string): string {
  const path = resolve(process.env.BUILD_DIR ?? 'dist', file);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run: npm run build`);
  return path;
}
