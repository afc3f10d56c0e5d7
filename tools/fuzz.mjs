// Bundles e2e/fuzz with the current sources, and runs it: node tools/fuzz.mjs [PARSER...] [--inputs N] [--help]
import { build } from 'esbuild';
import { rmSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

// Each run has its own bundle, so a long one is not disturbed by the next.
const outdir = `tmp/fuzz-${process.pid}`;
process.on('exit', () => rmSync(outdir, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
await build({
  entryPoints: ['e2e/fuzz/main.ts', 'e2e/fuzz/worker.ts'],
  outdir,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  logLevel: 'warning',
});
await import(pathToFileURL(`${outdir}/main.js`));
