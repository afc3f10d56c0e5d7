import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build } from 'vite';

/**
 * Bundles the console into `outDir`, with a compressed copy beside each script and style sheet for the API to serve.
 * Gives the files that went into it.
 */
export async function buildConsole(outDir) {
  // Vite bundles React's slow development build under any other value, such as a test runner's.
  process.env.NODE_ENV = 'production';
  const { output } = await build({
    configFile: 'apps/console/vite.config.mjs',
    logLevel: 'warn',
    build: { outDir, emptyOutDir: true },
  });
  const assets = join(outDir, 'assets');
  for (const name of readdirSync(assets).filter((name) => /\.(js|css)$/.test(name))) {
    writeFileSync(join(assets, `${name}.gz`), gzipSync(readFileSync(join(assets, name))));
  }
  return output.flatMap(({ moduleIds = [] }) => moduleIds);
}
