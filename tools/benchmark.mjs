// Runs e2e/benchmarks against the build: node tools/benchmark.mjs [PART...] [--quick] [--help]
import { runTypeScript } from './run-typescript.mjs';

await runTypeScript('e2e/benchmarks/main.ts');
