import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { connect } from '@quorate/client';
import { built, tempDir } from '../support/files';
import { run, startNode } from '../support/processes';
import { startQuorumServer } from '../support/server';

/** A user's project, with the package and only these other packages installed. */
function project(files: Record<string, string>, ...packages: string[]): string {
  const { path, remove } = tempDir('project');
  cleanups.push(remove);
  const modules = join(path, 'node_modules');
  mkdirSync(join(modules, 'quorate'), { recursive: true });
  cpSync('package.json', join(modules, 'quorate/package.json'));
  cpSync(built('.'), join(modules, 'quorate/dist'), { recursive: true });
  for (const name of packages) symlinkSync(resolve('node_modules', name), join(modules, name));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(path, name), text);
  return path;
}

const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

async function server() {
  const started = await startQuorumServer();
  cleanups.push(started.stop);
  return started;
}

it('runs the SDK and the client from CommonJS with no other package, and lets the process end', async () => {
  const cwd = project({
    'main.cjs': `
      const { Quorate } = require('quorate');
      const { Client } = require('quorate/client');
      Quorate.connect().then(async (quorate) => {
        await quorate.register({ service: 'orders', port: 80 });
        const [{ up }] = await Promise.all([quorate.discover('orders'), quorate.config({ app: 'orders' })]);
        console.log(quorate.client instanceof Client, up.length, require('node:net').isIP(up[0].address) > 0);
        await quorate.close();
      });`,
  });
  const env = { QUORATE_CONNECT: (await server()).connectString };
  expect(await run(process.execPath, ['main.cjs'], { cwd, env })).toMatchObject({ code: 0, stdout: 'true 1 true\n' });
});

it('loads neither the server nor Nest nor TypeORM with the SDK', () => {
  const files = new Set([built('sdk.js')]);
  const sources: string[] = [];
  for (const file of files) {
    const code = readFileSync(file, 'utf8');
    for (const [, path] of code.matchAll(/^(?:import|} from|import .* from) "(\..+)";$/gm))
      files.add(join(dirname(file), path));
    sources.push(
      ...Array.from(
        code.matchAll(/^\/\/ \S*?((?:libs|apps|node_modules)\/[^/]+)\/\S+\.[cm]?[jt]s$/gm),
        ([, name]) => name,
      ),
    );
  }
  expect([...new Set(sources)].sort()).toEqual([
    'libs/client',
    'libs/host',
    'libs/protocol',
    'libs/sdk',
    'node_modules/lossless-json',
  ]);
});

it('has types for every entry point', async () => {
  const source = `
    import { Quorate } from 'quorate';
    import { connect, Lock } from 'quorate/client';
    import { LiveConfig, QuorateModule } from 'quorate/nestjs';
    import { startServer } from 'quorate/server';
    const config: LiveConfig = await (await Quorate.connect()).config({ app: 'orders' });
    const size: number = config.current.getNumber('size', 1);
    const [created, stat] = await (await connect('zk')).multi([
      { type: 'create', path: '/a' },
      { type: 'setData', path: '/a', data: '' },
    ]);
    new Lock(await connect('zk'), created.path + stat.version + size).run(({ signal }) => signal.aborted);
    QuorateModule.forRoot({ service: (await startServer({ dataDir: 'data' })).port });`;
  const cwd = project({ 'main.mts': source }, '@nestjs', '@types');
  const flags = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--types', 'node'];
  const { stdout } = await run(process.execPath, [resolve('node_modules/typescript/bin/tsc'), ...flags, 'main.mts'], {
    cwd,
  });
  expect(stdout.trim()).toMatch(
    /^main\.mts\(13,\d+\): error TS2322: Type 'number' is not assignable to type 'string'\.$/,
  );
});

describe("the Nest module, on the user's own Nest", () => {
  const application = (start: string) => `
    import { Module } from '@nestjs/common';
    import { NestFactory } from '@nestjs/core';
    import { QuorateModule } from 'quorate/nestjs';
    class App {}
    const create = (register) => {
      Module({ imports: [QuorateModule.forRootAsync({ useFactory: () => ({ service: 'worker', register }) })] })(App);
      return NestFactory.createApplicationContext(App, { abortOnError: false });
    };
    ${start}`;

  it.each(['', '.enableShutdownHooks()'])('deregisters on SIGTERM and ends, with app%s', async (hooks) => {
    const { connectString } = await server();
    const cwd = project(
      { 'main.mjs': application(`(await create({ port: 9 }))${hooks}; console.log('ready');`) },
      '@nestjs',
    );
    const child = startNode(['main.mjs'], { cwd, env: { QUORATE_CONNECT: connectString } });
    cleanups.push(() => child.kill());
    await child.waitForOutput(/ready/);
    const client = await connect(connectString);
    cleanups.push(() => client.close());
    const before = await client.countDescendants('/services');
    expect(await child.stop()).toMatchObject({ signal: 'SIGTERM' });
    expect([before, (await client.countDescendants('/services')) < 2]).toEqual([2, true]);
  });

  it('says so if there is nothing to register', async () => {
    const cwd = project({ 'main.mjs': application('await create();') }, '@nestjs');
    const env = { QUORATE_CONNECT: (await server()).connectString };
    expect((await run(process.execPath, ['main.mjs'], { cwd, env })).stderr).toContain('Set register.port');
  });
});
