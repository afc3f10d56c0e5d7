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

/** Curator with its recipes and its service discovery, from Debian's packages. */
export const CURATOR_CLASS_PATH = [
  ...['zookeeper', 'zookeeper-jute', 'guava', 'slf4j-api', 'slf4j-nop'],
  ...['client', 'framework', 'recipes', 'x-discovery'].map((name) => `curator-${name}`),
  ...['core', 'databind', 'annotations'].map((name) => `jackson-${name}`),
]
  .map((jar) => `/usr/share/java/${jar}.jar`)
  .join(':');
