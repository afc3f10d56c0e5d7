// Bundles the simulator with the current sources, and runs it with this script's arguments.
import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

// Each run has its own bundle, so a long one is not disturbed by the next.
const outdir = `tmp/simulator-${process.pid}`;
await build({
  entryPoints: ['libs/simulator/src/cli/main.ts'],
  outdir,
  bundle: true,
  packages: 'external',
  format: 'esm',
  platform: 'node',
  sourcemap: true,
  logLevel: 'warning',
});
// Ctrl-C reaches the simulator too; this process stays to tidy up.
process.on('SIGINT', () => undefined);
const { status } = spawnSync(
  process.execPath,
  ['--enable-source-maps', `${outdir}/main.js`, ...process.argv.slice(2)],
  {
    stdio: 'inherit',
  },
);
rmSync(outdir, { recursive: true });
process.exitCode = status ?? 1;
