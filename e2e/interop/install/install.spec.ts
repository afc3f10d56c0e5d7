import { randomBytes } from 'node:crypto';
import { cpSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../../support/files';
import { makeIsland } from './island';
import { gitUrlIn, shell, tarballIn } from './sources';

const INSTALL_TIMEOUT_MS = 600_000;

/** Each Nest with the compiler of its day. TypeScript 5 also tries the resolution that knows no `exports`. */
const PROJECTS = [
  { source: 'a tarball', locate: tarballIn, nest: 11, typescript: '5.9.3', commonJs: 'commonjs' },
  { source: 'a git URL', locate: gitUrlIn, nest: 12, typescript: '7.1.2', commonJs: 'nodenext' },
];

const scratch = tempDir('install');
const newFolder = () => mkdtempSync(join(scratch.path, 'folder-'));
let island: ReturnType<typeof makeIsland>;

beforeEach(() => void (island = makeIsland()));
afterEach(() => island?.remove());
afterAll(scratch.remove);

it('sees a connection that has no route, as any that phoned home would be', async () => {
  await island.start([process.execPath, '-e', "net.connect(9, '127.0.0.1')"]).exited;
  expect(island.attemptsToLeave()).toBeGreaterThan(0);
});

describe.each(PROJECTS)('installed from $source, beside Nest $nest', ({ locate, nest, typescript, commonJs }) => {
  const project = newFolder();

  function compile(file: string, module: string): Promise<string> {
    cpSync(join(__dirname, 'project/main.ts'), join(project, file));
    const flags = ['--strict', '--experimentalDecorators', '--emitDecoratorMetadata', '--esModuleInterop'];
    const settings = ['--module', module, '--target', 'es2022', '--types', 'node'];
    return shell(project, 'node_modules/.bin/tsc', ...flags, ...settings, file);
  }

  beforeAll(async () => {
    writeFileSync(join(project, 'package.json'), '{ "private": true }');
    const packages = [
      await locate(newFolder()),
      ...['common', 'core', 'platform-fastify'].map((name) => `@nestjs/${name}@${nest}`),
      ...[`typescript@${typescript}`, '@types/node@26'],
    ];
    await shell(
      project,
      'npm',
      'install',
      '--no-audit',
      '--no-fund',
      '--prefer-offline',
      '--allow-git=all',
      ...packages,
    );
    await Promise.all([compile('main.mts', 'nodenext'), compile('main.cts', commonJs)]);
  }, INSTALL_TIMEOUT_MS);

  it('brings no package that runs a script on install', () => {
    const { packages } = JSON.parse(readFileSync(join(project, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages)).toContain('node_modules/pg');
    expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
  });

  it.each(['main.mjs', 'main.cjs'])('does the main job with %s, and sends nothing off the machine', async (main) => {
    island.raiseLoopback();
    const home = newFolder();
    const env = { QUORATE_ADMIN_TOKEN: randomBytes(24).toString('hex'), QUORATE_CACHE_DIR: join(home, 'cache') };
    const platform = island.start([process.execPath, join(project, 'node_modules/.bin/quorate'), 'start'], {
      cwd: home,
      env,
    });
    try {
      await platform.waitForOutput(/^Ready\.$/m);
      const program = island.start([process.execPath, join(project, main)], { cwd: home, env });
      await program.waitForOutput(/^\{.*\n/m).catch(() => program.kill());
      const expected = { before: 'none', after: 'Hello', hasConsole: true, sharesClasses: true, held: true };
      expect(await program.exited).toMatchObject({ code: 0, stdout: `${JSON.stringify(expected)}\n`, stderr: '' });
      expect(await platform.stop()).toMatchObject({ code: 0 });
      expect(island.attemptsToLeave()).toBe(0);
    } finally {
      await platform.kill();
    }
  });
});
