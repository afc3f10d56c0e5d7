// Installs the dependencies unless those of this lockfile are already there, so that a fresh clone needs one command.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.lockfile-hash';
const wanted = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.log('Installing dependencies…');
  execSync('npm ci --include=dev --ignore-scripts --loglevel=error', { stdio: 'inherit' });
  writeFileSync(stamp, wanted);
}
