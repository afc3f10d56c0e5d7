import { spawnSync } from 'node:child_process';

/** Fails, naming what to install, unless all of these Debian packages are installed. */
export function requirePackages(...names: string[]): void {
  const missing = names.filter((name) => {
    const { stdout } = spawnSync('dpkg-query', ['--show', '--showformat=${db:Status-Status}', name], {
      encoding: 'utf8',
    });
    return stdout !== 'installed';
  });
  if (missing.length > 0) throw new Error(`This test needs Debian packages. Run: apt-get install ${missing.join(' ')}`);
}
