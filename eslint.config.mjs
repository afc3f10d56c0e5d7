import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import reactHooks from 'eslint-plugin-react-hooks';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const server = ['protocol', 'host', 'zab', 'tree', 'storage'];

/** The projects that each project may import. */
const boundaries = {
  protocol: [],
  host: [],
  zab: ['protocol'],
  tree: ['protocol'],
  storage: ['protocol', 'host'],
  'quorum-server': server,
  client: ['protocol', 'host'],
  sdk: ['client'],
  nestjs: ['sdk'],
  contract: [],
  'config-text': [],
  simulator: ['quorum-server', 'client', 'host'],
  api: ['sdk', 'client', 'contract', 'config-text'],
  console: ['contract', 'config-text'],
  cli: [...server, 'quorum-server', 'client', 'sdk', 'contract', 'config-text', 'api'],
  example: ['nestjs'],
};

const tag = (name) => `project:${name}`;
const tests = ['**/*.spec.{ts,tsx}', '**/testing/**', 'e2e/**'];
const impure = 'This library is pure: take time, randomness and I/O as inputs.';

export default defineConfig(
  { ignores: ['dist', 'tmp', '.nx'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.{ts,tsx}'], extends: [typescript.configs.recommended] },
  {
    files: tests,
    languageOptions: { globals: globals.jest },
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ExpressionStatement > CallExpression[callee.object.name="fc"]',
          message: 'Await it, or the test ends before the property is checked.',
        },
      ],
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: tests,
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    plugins: { '@nx': nx },
    rules: {
      eqeqeq: 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // Opcodes and error codes arrive from the wire as plain numbers.
      '@typescript-eslint/no-unsafe-enum-comparison': 'off',
      '@nx/enforce-module-boundaries': [
        'error',
        {
          // The command line loads each command's libraries on demand, and imports their types statically.
          checkDynamicDependenciesExceptions: ['@quorate/.*'],
          // It also takes its version from the package.
          allow: ['../../../package.json'],
          depConstraints: Object.entries(boundaries).map(([name, allowed]) => ({
            sourceTag: tag(name),
            onlyDependOnLibsWithTags: allowed.map(tag),
          })),
        },
      ],
    },
  },
  {
    files: ['libs/{protocol,zab,tree,config-text}/**/*.ts'],
    ignores: tests,
    rules: {
      'no-restricted-globals': [
        'error',
        ...[
          'setTimeout',
          'setInterval',
          'setImmediate',
          'queueMicrotask',
          'Promise',
          'Date',
          'performance',
          'process',
        ].map((name) => ({ name, message: impure })),
      ],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random', message: impure }],
      'no-restricted-syntax': ['error', { selector: '[async=true]', message: impure }],
      'no-restricted-imports': ['error', { patterns: [{ regex: '^node:(?!assert|buffer|zlib)', message: impure }] }],
    },
  },
  { files: ['apps/console/**/*.{ts,tsx}'], extends: [reactHooks.configs.flat.recommended] },
);
