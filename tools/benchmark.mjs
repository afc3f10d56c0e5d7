// Bundles e2e/benchmarks and runs it against the build: node tools/benchmark.mjs [PART...] [--quick] [--help]
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';

await build({
  entryPoints: ['e2e/benchmarks/main.ts'],
  outdir: 'tmp/bench/code',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  logLevel: 'warning',
});
const args = ['tmp/bench/code/main.js', ...process.argv.slice(2)];
process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
