// Runs e2e/fuzz on the current sources: node tools/fuzz.mjs [PARSER...] [--inputs N] [--help]
import { runTypeScript } from './run-typescript.mjs';

await runTypeScript('e2e/fuzz/main.ts', { workers: { worker: 'e2e/fuzz/worker.ts' } });
