import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { built, type TempDir, tempDir } from './files';

/** A user's project, with the package and only these other packages in place. It needs no registry. */
export function userProject(files: Record<string, string>, ...packages: string[]): TempDir {
  const project = tempDir('project');
  const modules = join(project.path, 'node_modules');
  mkdirSync(join(modules, 'quorate'), { recursive: true });
  cpSync('package.json', join(modules, 'quorate/package.json'));
  cpSync(built('.'), join(modules, 'quorate/dist'), { recursive: true });
  for (const name of packages) symlinkSync(resolve('node_modules', name), join(modules, name));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(project.path, name), text);
  return project;
}
