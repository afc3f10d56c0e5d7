import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// The SDK's lists on disk must neither litter the home directory nor outlive the run.
const cacheDir = (process.env.QUORATE_CACHE_DIR = mkdtempSync(join(tmpdir(), 'quorate-cache-')));
process.on('exit', () => rmSync(cacheDir, { recursive: true, force: true }));

const { paths } = JSON.parse(readFileSync(new URL('tsconfig.base.json', import.meta.url), 'utf8')).compilerOptions;

// Nest 12 ships only ES modules, which Jest loads only behind an experimental flag. So tests run as CommonJS, and
// swc converts these packages too.
const esmPackages = [
  '@nestjs',
  'path-to-regexp',
  'cookie',
  'content-disposition',
  'react-hotkeys-hook',
  'fast-check',
  'pure-rand',
  'hysnappy',
  'jsonc-parser',
  'node-diff3',
  'toml-eslint-parser',
];

const swc = (tsx) => [
  '@swc/jest',
  {
    module: { type: 'commonjs' },
    jsc: {
      target: 'esnext',
      parser: { syntax: 'typescript', decorators: true, tsx },
      transform: {
        legacyDecorator: true,
        decoratorMetadata: true,
        useDefineForClassFields: false,
        react: { runtime: 'automatic' },
      },
    },
  },
];

const project = (displayName, testMatch, settings = {}) => ({
  displayName,
  testMatch: testMatch.map((pattern) => `<rootDir>/${pattern}`),
  roots: ['<rootDir>/libs', '<rootDir>/apps', '<rootDir>/e2e'],
  transform: { '\\.tsx$': swc(true), '\\.(ts|m?js)$': swc(false) },
  transformIgnorePatterns: [`/node_modules/(?!(.*/node_modules/)?(${esmPackages.join('|')})/)`],
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [file]]) => [`^${name}$`, `<rootDir>/${file}`]),
  ),
  ...settings,
});

export default {
  testTimeout: 120_000,
  maxWorkers: 2,
  projects: [
    project('unit', ['libs/**/*.spec.ts', 'apps/{api,cli,example}/**/*.spec.ts']),
    project('console', ['apps/console/**/*.spec.{ts,tsx}']),
    project('e2e', ['e2e/processes/**/*.spec.ts']),
    project('interop', ['e2e/interop/**/*.spec.ts']),
  ],
};
