import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { built } from '../../support/files';
import { run } from '../../support/processes';

/** Runs a program as from a user's shell, without the settings that `npm run` hands down. It must succeed. */
export async function shell(cwd: string, command: string, ...args: string[]): Promise<string> {
  const handedDown = Object.keys(process.env).filter((name) => /^(npm_config_local_prefix|NODE_ENV)$/.test(name));
  const env = Object.fromEntries(handedDown.map((name) => [name, undefined]));
  const { code, stdout, stderr } = await run(command, args, { cwd, env });
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

/** Packs the build under test. The git URL covers building. */
export async function tarballIn(folder: string): Promise<string> {
  for (const file of ['package.json', 'README.md', 'LICENSE', 'CHANGELOG.md']) cpSync(file, join(folder, file));
  cpSync(built('.'), join(folder, 'dist'), { recursive: true });
  const [{ filename }] = JSON.parse(await shell(folder, 'npm', 'pack', '--ignore-scripts', '--json'));
  return join(folder, filename);
}

/** A repository with the files of the work tree, committed or not. */
export async function gitUrlIn(folder: string): Promise<string> {
  const files = await shell('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(folder, file));
  const git = (...args: string[]) =>
    shell(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args);
  await git('init');
  await git('add', '.');
  await git('commit', '-m', 'The work tree');
  return `git+${pathToFileURL(folder).href}`;
}
