// Bundles the package into dist/, or into the folder that BUILD_DIR names. `--no-console` and `--no-types` each
// leave out a slow part.
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import { cpSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildNotices } from './build-notices.mjs';
import { buildTypes } from './build-types.mjs';

const outdir = resolve(process.env.BUILD_DIR ?? 'dist');

/** Nest and TypeORM read the types of decorated members, which esbuild does not record. */
const decoratorMetadata = {
  name: 'decorator-metadata',
  setup(bundler) {
    bundler.onLoad({ filter: /(apps[\\/](api|example)|libs[\\/]nestjs)[\\/].*\.ts$/ }, async ({ path }) => {
      const { code } = await transformFile(path, {
        jsc: {
          target: 'esnext',
          keepClassNames: true,
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
        },
      });
      return { contents: code, loader: 'js' };
    });
  },
};

/**
 * The API is one file, which the command line's chunks import. Splitting it would reorder its modules, and run
 * decorators before reflect-metadata.
 */
const separateApi = {
  name: 'separate-api',
  setup: (bundler) => bundler.onResolve({ filter: /^@quorate\/api$/ }, () => ({ path: '../api.js', external: true })),
};

/** Packages that Nest asks for only when an application uses them. */
const unusedPeers = [
  ...['microservices', 'websockets', 'platform-express'].map((name) => `@nestjs/${name}`),
  ...['@fastify/multipart', '@fastify/view', 'class-validator', 'class-transformer'],
];

/** Nest and TypeORM go by class names. Keeping them makes every closure slow to create, so nothing else does. */
const nestApplication = { keepNames: true };

const bundle = (entryPoints, external, settings = { splitting: true }) =>
  build({
    entryPoints,
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['pg', ...external],
    bundle: true,
    metafile: true,
    format: 'esm',
    platform: 'node',
    target: 'node26',
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    plugins: [decoratorMetadata, separateApi],
    logLevel: 'warning',
    ...settings,
  });

/** Bundled together, so that a class is the same whichever entry point it is imported from. */
const libraries = {
  sdk: 'libs/sdk/src/index.ts',
  client: 'libs/client/src/index.ts',
  nestjs: 'libs/nestjs/src/index.ts',
  server: 'libs/quorum-server/src/index.ts',
};

const bundleExample = () => bundle({ example: 'apps/example/src/main.ts' }, unusedPeers, nestApplication);

// The platform is usually running from the same folder by then, so nothing else there is touched.
if (process.argv.includes('--only-example')) {
  await bundleExample();
  process.exit();
}

rmSync(outdir, { recursive: true, force: true });
const bundles = Promise.all([
  bundle({ cli: 'apps/cli/src/main.ts', 'member-thread': 'apps/cli/src/member-thread.ts' }, []),
  bundle({ api: 'apps/api/src/index.ts' }, unusedPeers, nestApplication),
  bundle(libraries, ['@nestjs/common', '@nestjs/core']),
]);
await Promise.all([bundles, bundleExample(), process.argv.includes('--no-types') || buildTypes(outdir, libraries)]);
const sources = (await bundles).flatMap(({ metafile }) => Object.keys(metafile.inputs));
cpSync('node_modules/swagger-ui-dist', `${outdir}/swagger-ui`, {
  recursive: true,
  filter: (path) => /(swagger-ui-dist|swagger-ui(-bundle\.js|-standalone-preset\.js|\.css)|\.png)$/.test(path),
});
if (!process.argv.includes('--no-console')) {
  const { buildConsole } = await import('./build-console.mjs');
  sources.push(...(await buildConsole(`${outdir}/console`)));
}
buildNotices(`${outdir}/THIRD-PARTY-NOTICES.txt`, [...sources, 'node_modules/swagger-ui-dist']);
