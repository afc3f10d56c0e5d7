import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requirePackages } from '../../support/debian';
import { built, tempDir } from '../../support/files';
import { freePorts } from '../../support/ports';
import { run } from '../../support/processes';

const SUITE = '/usr/lib/python3/dist-packages/kazoo/tests';

/**
 * Every module that needs a server, but those for gevent and eventlet, and how many of their tests need no Kerberos.
 * The parts take about as long as each other, and as the longest single test.
 */
const PARTS: [modules: string, tests: number][] = [
  ['client sasl', 114],
  ['connection', 11],
  ['partitioner', 8],
  ['watchers', 22],
  ['barrier cache counter election interrupt lease lock party queue', 91],
];

beforeAll(() =>
  requirePackages(
    ...['kazoo', 'pytest', 'pytest-timeout', 'mock', 'objgraph', 'pure-sasl'].map((name) => `python3-${name}`),
  ),
);

// The suite spends most of its time waiting, so its parts run side by side, each on three members of its own.
test.concurrent.each(PARTS)(
  "kazoo's own tests pass: %s",
  async (modules, tests) => {
    const directory = tempDir('kazoo');
    const log = join(directory.path, 'members.log');
    const env = {
      QUORATE_COMMAND: JSON.stringify([process.execPath, built('cli.js'), 'server']),
      QUORATE_PORTS: JSON.stringify(await freePorts(12)),
      QUORATE_LOG: log,
      ZOOKEEPER_VERSION: '3.9.4',
      ZOOKEEPER_CLASSPATH: 'unused',
      PYTHONPATH: __dirname,
      PYTHONDONTWRITEBYTECODE: '1',
      TMPDIR: directory.path,
    };
    const options = ['-q', '--timeout=90', '-W', 'ignore', '-p', 'quorate_plugin', '-p', 'no:cacheprovider'];
    const selection = ['-k', 'not GSSAPI', ...modules.split(' ').map((name) => `test_${name}.py`)];
    try {
      const { code, stdout, stderr } = await run('/usr/bin/python3', ['-m', 'pytest', ...options, ...selection], {
        cwd: SUITE,
        env,
      });
      if (code !== 0) throw new Error(`${stdout}${stderr}\nThe members said:\n${readFileSync(log, { flag: 'a+' })}`);
      expect(stdout).toMatch(new RegExp(`^${tests} passed`, 'm'));
    } finally {
      directory.remove();
    }
  },
  600_000,
);
