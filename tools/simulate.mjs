// Runs the simulator: node tools/simulate.mjs [--help]
import { runTypeScript } from './run-typescript.mjs';

await runTypeScript('libs/simulator/src/cli/main.ts', { sourcemap: true });
