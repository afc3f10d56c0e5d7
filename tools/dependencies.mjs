import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.lockfile-hash';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

export const markInstalled = () => writeFileSync(stamp, wanted);

/** Installs the dependencies unless those of this lockfile are already there. */
export function ensureInstalled() {
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted) return;
  console.error('Installing dependencies…');
  // An npm that runs this script hands down its own flags, such as those of a global install.
  const ownFlags = '--global=false --prefix=. --dry-run=false';
  execSync(`npm ci ${ownFlags} --include=dev --ignore-scripts --loglevel=error`, { stdio: ['ignore', 2, 2] });
  markInstalled();
}
