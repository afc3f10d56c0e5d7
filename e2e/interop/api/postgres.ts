import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { requirePackages } from '../../support/debian';
import { tempDir } from '../../support/files';
import { Platform } from '../../support/platform';
import { freePort } from '../../support/ports';

/** Debian's PostgreSQL, in a cluster of its own. */
export async function startPostgres() {
  requirePackages('postgresql');
  const bin = join('/usr/lib/postgresql', readdirSync('/usr/lib/postgresql').sort().at(-1)!, 'bin');
  const directory = tempDir('postgres');
  chmodSync(directory.path, 0o777);
  const data = join(directory.path, 'data');
  const port = await freePort();
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};
  const tool = (name: string, ...args: string[]) =>
    execFileSync(join(bin, name), args, { ...user, cwd: directory.path, encoding: 'utf8' });
  const control = (...args: string[]) =>
    void tool('pg_ctl', '-D', data, '-l', join(directory.path, 'log'), '-w', ...args);
  const resume = () => control('-o', `-p ${port} -h 127.0.0.1 -k ${directory.path}`, 'start');
  const crash = () => control('-m', 'immediate', 'stop');

  tool('initdb', '-D', data, '-U', 'quorate', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync');
  resume();
  const url = `postgres://quorate:hunter2@127.0.0.1:${port}/postgres`;
  return {
    url,
    crash,
    resume,
    query: (sql: string) => tool('psql', url, '-Atc', sql).trim(),
    stop() {
      crash();
      directory.remove();
    },
  };
}

/** Puts every platform of this test file on PostgreSQL, so that a suite that runs elsewhere on SQLite covers both. */
export function runOnPostgres(): void {
  let postgres: Awaited<ReturnType<typeof startPostgres>>;
  let count = 0;
  beforeAll(async () => {
    postgres = await startPostgres();
    Platform.newDatabase = () => {
      postgres.query(`CREATE DATABASE platform_${++count}`);
      return postgres.url.replace(/postgres$/, `platform_${count}`);
    };
  });
  afterAll(() => postgres?.stop());
}
