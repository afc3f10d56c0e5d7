// Has the build write the stored data that later releases must open.
import { runTypeScript } from './run-typescript.mjs';

await runTypeScript('e2e/processes/stored-data/write-fixture.ts');
