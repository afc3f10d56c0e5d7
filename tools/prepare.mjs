// Builds the package for `npm pack` and for an install from a git URL, where npm runs no script but `prepare`.
// npm also runs it for `npm ci`, `npm install` and `npx quorate` in a checkout. Those must not replace dist/, from
// which a platform may be running.
import { existsSync } from 'node:fs';
import { sep } from 'node:path';
import { ensureInstalled, markInstalled } from './dependencies.mjs';

const { npm_command: command, npm_config_global: isGlobal, INIT_CWD: calledFrom } = process.env;
const isCalledInCheckout = `${calledFrom}${sep}`.startsWith(`${process.cwd()}${sep}`) && isGlobal !== 'true';

if (!isCalledInCheckout || ['pack', 'publish', 'link'].includes(command)) {
  ensureInstalled();
  await import('./build.mjs');
} else if (['install', 'ci'].includes(command) && existsSync('node_modules/esbuild')) {
  markInstalled();
}
