import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { built, type TempDir, tempDir } from '../../support/files';
import { startQuorate } from '../../support/platform';
import { freePort } from '../../support/ports';
import { type Child, startProcess } from '../../support/processes';

let directory: TempDir;
let child: Child;

beforeEach(() => void (directory = tempDir('logs')));
afterEach(async () => {
  await child?.kill();
  directory.remove();
});

async function zooCfg(...lines: string[]): Promise<string> {
  const path = join(directory.path, 'zoo.cfg');
  const own = [`dataDir=${directory.path}`, `clientPort=${await freePort()}`, 'clientPortAddress=127.0.0.1'];
  writeFileSync(path, [...own, ...lines].join('\n'));
  return path;
}

const entriesOf = (text: string) => text.split(/(?<=\n)/).map((line) => JSON.parse(line));

test('a member logs JSON into a pipe, in order, from its first line to its last', async () => {
  child = startQuorate(['server', await zooCfg('odd\\u001b[2J%s=1')]);
  await child.waitForOutput(/Serving clients/);
  const { code, stderr } = await child.stop();
  expect(code).toBe(0);
  expect(stderr).not.toContain('\x1b');
  const entries = entriesOf(stderr);
  expect(entries[0]).toMatchObject({ level: 'warn', pid: child.pid, msg: expect.stringContaining('odd\x1b[2J%s') });
  expect(entries.map(({ msg }) => msg)).toContain('Stopping on SIGTERM.');
  const times = entries.map(({ time }) => new Date(time).toISOString());
  expect(times).toEqual(entries.map(({ time }) => time).sort());
});

test('it logs text on a terminal, from the level that is asked for', async () => {
  const env = { NODE: process.execPath, CLI: built('cli.js'), CFG: await zooCfg('odd=1'), QUORATE_LOG_LEVEL: 'warn' };
  child = startProcess('script', ['-qec', 'exec "$NODE" "$CLI" server "$CFG"', '/dev/null'], { env });
  await child.waitForOutput(/no effect.*\r\n/);
  child.write('\x03');
  expect((await child.exited).stdout).toMatch(/^\S+Z warn {2}\S+: odd has no effect on this server\.\r\n(\^C)?$/);
});

test('with --log-format json the platform prints nothing else, and no password', async () => {
  child = startQuorate(['start', '--zoo-cfg', await zooCfg(), '--http-port', '0'], { QUORATE_LOG_FORMAT: 'json' });
  await child.waitForOutput(/Ready/);
  const { code, stdout, stderr } = await child.stop();
  expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
  const passwordFile = join(directory.path, 'admin-password');
  expect(entriesOf(stderr)).toMatchObject([
    { msg: 'Ready.', url: expect.stringMatching(/^http:/), passwordFile, access: 'loopback' },
    { msg: 'Stopping on SIGTERM.' },
  ]);
  expect(stderr).not.toContain(readFileSync(passwordFile, 'utf8').trim());
});
