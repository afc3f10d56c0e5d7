// Bundles e2e/benchmarks/NAME.ts and runs it against the build: node tools/benchmark.mjs NAME [ARGUMENTS]
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { basename } from 'node:path';

const [name, ...args] = process.argv.slice(2);
const names = readdirSync('e2e/benchmarks').map((file) => basename(file, '.ts'));
if (!names.includes(name)) {
  console.error(`Name a benchmark: ${names.join(', ')}`);
  process.exit(2);
}

const outfile = `tmp/benchmarks/${name}.js`;
await build({
  entryPoints: [`e2e/benchmarks/${name}.ts`],
  outfile,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  logLevel: 'warning',
});
process.exitCode = spawnSync(process.execPath, [outfile, ...args], { stdio: 'inherit' }).status ?? 1;
