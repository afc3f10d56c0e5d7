import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { connect } from '@quorate/client';
import { built } from '../support/files';
import { run, startNode } from '../support/processes';
import { startQuorumServer } from '../support/server';
import { userProject } from '../support/user-project';

function project(files: Record<string, string>, ...packages: string[]): string {
  const { path, remove } = userProject(files, ...packages);
  cleanups.push(remove);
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

it('carries the licences of the libraries that it bundles', () => {
  const notices = readFileSync(built('THIRD-PARTY-NOTICES.txt'), 'utf8');
  for (const name of [
    'typeorm',
    'lossless-json',
    'react-admin',
    '@fontsource-variable/ibm-plex-sans',
    'swagger-ui-dist',
  ]) {
    expect(notices).toMatch(new RegExp(`^==== ${name} .*\\n\\n(?!====)`, 'm'));
  }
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
