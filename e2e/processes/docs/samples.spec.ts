import { cpSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { samplesIn } from '../../support/docs';
import { run } from '../../support/processes';
import { userProject } from '../../support/user-project';

it("compiles the manual's TypeScript against the package's types", async () => {
  const samples = samplesIn('ts', 'typescript');
  expect(samples.map(({ page }) => page)).toEqual(expect.arrayContaining(['README.md', 'docs/sdk.md']));
  // Blank lines in front make an error's line that of the page.
  const files = samples.map(({ page, line, code }) => [
    `${page.replace('/', '-')}-${line}.mts`,
    `${'\n'.repeat(line - 1)}${code}export {};\n`,
  ]);
  const { path, remove } = userProject(Object.fromEntries(files), '@nestjs', '@types', 'zod');
  try {
    // Not as a declaration file, which would go unchecked.
    cpSync(join(__dirname, 'context.d.ts'), join(path, 'context.ts'));
    const compilerOptions = {
      strict: true,
      module: 'nodenext',
      types: ['node'],
      experimentalDecorators: true,
      moduleDetection: 'legacy',
    };
    writeFileSync(join(path, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    const tsc = [resolve('node_modules/typescript-native/bin/tsc'), '--noEmit', '--skipLibCheck'];
    expect(await run(process.execPath, tsc, { cwd: path })).toMatchObject({ code: 0, stdout: '' });
  } finally {
    remove();
  }
});
