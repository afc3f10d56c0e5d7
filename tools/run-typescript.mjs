import { build } from 'esbuild';
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';

/** Bundles a program with the current sources, and runs it with this script's arguments. */
export async function runTypeScript(entryPoint, { workers = {}, sourcemap = false } = {}) {
  // Each run has its own bundle, so a long one is not disturbed by the next.
  const outdir = `tmp/run-${process.pid}`;
  await build({
    entryPoints: { main: entryPoint, ...workers },
    outdir,
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    sourcemap,
    logLevel: 'warning',
  });
  // Ctrl-C reaches the program too; this process stays to tidy up.
  process.on('SIGINT', () => undefined);
  const args = [...(sourcemap ? ['--enable-source-maps'] : []), `${outdir}/main.js`, ...process.argv.slice(2)];
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  rmSync(outdir, { recursive: true });
  process.exitCode = status ?? 1;
}
