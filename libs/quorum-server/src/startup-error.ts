import { type Address, formatAddress } from '@quorate/host';
import { UnusableDirectoryError } from '@quorate/storage';

/** The server could not start. The message is one line, with the cause and the cure. */
export class StartupError extends Error {
  override readonly name = 'StartupError';
}

function codeOf(error: unknown): string | undefined {
  return (error as { code?: string }).code;
}

export function listenError(error: unknown, purpose: string, address: Address): StartupError {
  const where = `The ${purpose} port ${address.host === '' ? address.port : formatAddress(address)}`;
  const problems: Record<string, string> = {
    EADDRINUSE: 'is already in use. Stop the program that has it, or choose another port.',
    EACCES: 'needs privileges that this user lacks. Choose a port above 1023.',
  };
  const problem =
    problems[codeOf(error) ?? ''] ??
    `cannot be opened (${codeOf(error) ?? String(error)}). Choose an address that belongs to this machine.`;
  return new StartupError(`${where} ${problem}`, { cause: error });
}

export function directoryError(error: unknown, dataDir: string): unknown {
  if (error instanceof UnusableDirectoryError) return new StartupError(error.message, { cause: error });
  const code = codeOf(error);
  if (code === undefined || code.startsWith('ERR_')) return error;
  const denied = 'cannot be read and written by this user. Fix its owner and mode, or choose another directory.';
  const isFile = 'is a file, or lies below one. Choose a directory.';
  const problems: Record<string, string> = {
    EACCES: denied,
    EPERM: denied,
    EEXIST: isFile,
    ENOTDIR: isFile,
    EROFS: 'is on a read-only file system. Choose another directory.',
    ENOSPC: 'is on a full disk. Free some space there.',
  };
  const problem = problems[code] ?? `cannot be used (${(error as Error).message}). Check its disk.`;
  return new StartupError(`The data directory ${dataDir} ${problem}`, { cause: error });
}
