import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quorate, quorateJson } from '../../support/cli';
import { tempDir } from '../../support/files';
import { Platform } from '../../support/platform';
import type { ProcessOptions } from '../../support/processes';

/** A command line as it is typed, or its words if one of them holds a space. */
type Line = string | string[];

/** One platform and one folder for a file of tests, and `quorate config` run there. */
export function useConfigCommands() {
  const platform = new Platform({});
  const directory = tempDir('config-commands');
  beforeAll(() => platform.start());
  afterAll(async () => {
    await platform.stop();
    directory.remove();
  });

  const argsOf = (line: Line) => ['config', ...(typeof line === 'string' ? line.split(' ') : line)];
  const optionsOf = (options: ProcessOptions = {}): ProcessOptions => ({
    cwd: directory.path,
    ...options,
    env: { QUORATE_URL: platform.url, QUORATE_TOKEN: platform.token, ...options.env },
  });
  return {
    platform,
    optionsOf,
    config: (line: Line, options?: ProcessOptions) => quorate(argsOf(line), optionsOf(options)),
    json: (line: Line, options?: ProcessOptions) => quorateJson(argsOf(line), optionsOf(options)),
    valuesOf: async (context: string) => (await platform.get(`/config/${encodeURIComponent(context)}`)).values,
    write(files: Record<string, string | Buffer>) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(directory.path, name)), { recursive: true });
        writeFileSync(join(directory.path, name), content);
      }
    },
  };
}

export const failure = (code: number, message: RegExp) => ({ code, stderr: expect.stringMatching(message) });
