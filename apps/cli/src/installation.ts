import { fileURLToPath } from 'node:url';

/** The folder that holds cli.js, the console and the member's thread. All but main.ts is bundled into its `chunks`. */
export function buildDir(): string {
  return fileURLToPath(new URL('..', import.meta.url));
}
