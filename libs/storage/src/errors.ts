import { DecodeError } from '@quorate/protocol';

/** A stored file is missing or altered, in a way that no crash explains. */
export class DamageError extends Error {
  override readonly name = 'DamageError';
}

/** The directory is sound, but this server must not use it. The message gives the cause and the cure. */
export class UnusableDirectoryError extends Error {
  override readonly name = 'UnusableDirectoryError';
}

/** Turns bytes that do not decode into damage to the file that they came from. */
export async function blaming<T>(path: string, read: () => T | Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    throw error instanceof DecodeError ? new DamageError(`${path} is damaged: ${error.message}`) : error;
  }
}

/** Null if the file or directory does not exist. */
export function unlessMissing<T>(reading: Promise<T>): Promise<T | null> {
  return reading.catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return null;
    throw error;
  });
}
