import { access, constants, mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';

/** Creates the data directory, for its owner alone, and gives its absolute path. */
export async function prepareDataDir(path: string): Promise<string> {
  const directory = resolve(path);
  try {
    await mkdir(directory, { recursive: true, mode: 0o700 });
    await access(directory, constants.R_OK | constants.W_OK | constants.X_OK);
    return directory;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EEXIST' ? 'it is a file' : message.split(',')[0];
    throw new Error(
      `Cannot use the data directory ${directory} (${cause}). Make it a directory that this user may read and ` +
        'write, or choose another with --data-dir.',
      { cause: error },
    );
  }
}
