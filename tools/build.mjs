// Bundles the package into dist/, or into the folder that BUILD_DIR names. `--no-console` leaves out the slow part.
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import { cpSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';

const outdir = resolve(process.env.BUILD_DIR ?? 'dist');

/** Nest and TypeORM read the types of decorated members, which esbuild does not record. */
const decoratorMetadata = {
  name: 'decorator-metadata',
  setup(bundler) {
    bundler.onLoad({ filter: /(apps[\\/](api|example)|libs[\\/]nestjs)[\\/].*\.ts$/ }, async ({ path }) => {
      const { code } = await transformFile(path, {
        jsc: {
          target: 'es2022',
          keepClassNames: true,
          parser: { syntax: 'typescript', decorators: true },
          transform: { legacyDecorator: true, decoratorMetadata: true, useDefineForClassFields: false },
        },
      });
      return { contents: code, loader: 'js' };
    });
  },
};

/** Packages that Nest asks for only when an application uses them. */
const unusedPeers = [
  ...['microservices', 'websockets', 'platform-express'].map((name) => `@nestjs/${name}`),
  ...['@fastify/multipart', '@fastify/view', 'class-validator', 'class-transformer'],
];

const bundle = (entryPoints, external) =>
  build({
    entryPoints,
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    external: ['libsql', 'pg', ...external],
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    keepNames: true,
    banner: {
      js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
    },
    plugins: [decoratorMetadata],
    logLevel: 'warning',
  });

rmSync(outdir, { recursive: true, force: true });
await Promise.all([
  bundle({ cli: 'apps/cli/src/main.ts' }, unusedPeers),
  bundle({ server: 'libs/quorum-server/src/index.ts' }, []),
]);
cpSync('node_modules/swagger-ui-dist', `${outdir}/swagger-ui`, {
  recursive: true,
  filter: (path) => /(swagger-ui-dist|swagger-ui(-bundle\.js|-standalone-preset\.js|\.css)|\.png)$/.test(path),
});
if (!process.argv.includes('--no-console')) {
  const { buildConsole } = await import('./build-console.mjs');
  await buildConsole(`${outdir}/console`);
}
