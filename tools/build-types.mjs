// Writes the declarations of the package's entry points, so that they resolve without this workspace's aliases.
import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, posix, relative, sep } from 'node:path';
import { promisify } from 'node:util';

const SPECIFIER = /(?<=from |import\()(['"])(\.[^'"]*|@quorate\/[^'"]+)\1/g;

/** `entryPoints` maps each entry's name to its source file under libs/. */
export async function buildTypes(outdir, entryPoints) {
  const root = join(outdir, 'types');
  const tsc = 'node_modules/typescript-native/bin/tsc';
  await promisify(execFile)(process.execPath, [tsc, '-p', 'tools/tsconfig.types.json', '--outDir', root]);

  for (const name of readdirSync(root, { recursive: true }).filter((entry) => entry.endsWith('.d.ts'))) {
    const file = join(root, name);
    const rewrite = (_, __, specifier) => `'${asRelativeFile(root, dirname(file), specifier)}'`;
    writeFileSync(file, readFileSync(file, 'utf8').replace(SPECIFIER, rewrite));
  }
  for (const [name, source] of Object.entries(entryPoints)) {
    const target = `./types/${posix.relative('libs', source).replace(/\.ts$/, '.js')}`;
    writeFileSync(join(outdir, `${name}.d.ts`), `export * from '${target}';\n`);
  }
}

/** Node's module resolution, which users' compilers follow, wants a file name with its extension. */
function asRelativeFile(root, directory, specifier) {
  const target = specifier.startsWith('.')
    ? join(directory, specifier)
    : join(root, specifier.slice('@quorate/'.length), 'src');
  const isDirectory = statSync(target, { throwIfNoEntry: false })?.isDirectory();
  return `./${relative(directory, isDirectory ? join(target, 'index') : target).replaceAll(sep, '/')}.js`;
}
