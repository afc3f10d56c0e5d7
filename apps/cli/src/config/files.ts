import { type Format, formatOf } from '@quorate/config-text';
import type { ConfigValues, ImportPreview, ImportRequest } from '@quorate/contract';
import { readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { note, print } from '../outcome';
import { safeText } from '../terminal';
import { type Api, type ApiFlags, route, withApi } from './api';
import { type DraftFlags, publishOrSave } from './drafts';
import { nameOf, readText, STANDARD_INPUT } from './input';

interface ImportFlags extends DraftFlags {
  format?: Format;
  replace?: boolean;
  app?: string[];
}

async function importAll(
  api: Api,
  paths: string[],
  request: Partial<ImportRequest>,
  flags: ImportFlags,
): Promise<void> {
  const files: ImportRequest['files'] = [];
  for (const path of paths) files.push({ name: nameOf(path), content: await readText(path) });
  const preview = await api.send<ImportPreview>('POST', '/change-sets/import', { ...request, files, apps: flags.app });
  preview.warnings.forEach(note);
  await publishOrSave(api, preview.releases, flags, preview);
}

export function importFile(path: string, context: string | undefined, flags: ImportFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const { format, replace } = flags;
    if (path === STANDARD_INPUT && format === undefined) throw new Error('To read standard input, give --format.');
    if (format !== undefined && context === undefined) throw new Error('With --format, name the context too.');
    await importAll(api, [path], { context, format, replace }, flags);
  });
}

export function apply(directory: string, flags: ImportFlags): Promise<void> {
  return withApi(flags, async (api) => importAll(api, await configFilesIn(directory), { replace: true }, flags));
}

/** Hidden entries belong to tools, such as .git and a Mac's "._" files. Whatever else is left out is named. */
async function configFilesIn(directory: string): Promise<string[]> {
  if (!(await stat(directory)).isDirectory())
    throw new Error(`${directory} is no folder. Import one file with "config import".`);
  const paths: string[] = [];
  for (const name of (await readdir(directory)).filter((entry) => !entry.startsWith('.')).sort()) {
    const path = join(directory, name);
    if ((await stat(path)).isDirectory()) note(`Left out the folder ${path}.`);
    else if (formatOf(name) === null) note(`Left out ${path}, whose name is that of no config format.`);
    else paths.push(path);
  }
  if (paths.length === 0) throw new Error(`${directory} holds no .yaml, .yml, .json, .properties, .toml or .env file.`);
  return paths;
}

export function exportFile(context: string, flags: ApiFlags & { format?: Format; output?: string }): Promise<void> {
  return withApi(flags, async (api) => {
    const { output } = flags;
    const format = flags.format ?? (output === undefined ? (flags.json ? 'json' : 'yaml') : formatOf(output));
    if (format === null) throw new Error(`The name of ${output} does not tell its format. Give --format.`);
    const { secretKeys } = await api.get<ConfigValues>(route`/config/${context}`);
    const text = await api.call('GET', route`/config/${context}/export`, undefined, { format });
    if (secretKeys.length > 0) note('Secret values are masked. Import leaves them as they are.');
    if (output === undefined)
      return void process.stdout.write(process.stdout.isTTY ? safeText(Buffer.from(text)) : text);
    await writeFile(output, text);
    print(flags, { context, format, file: output }, []);
  });
}
