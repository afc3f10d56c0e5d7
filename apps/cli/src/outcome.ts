import { ClientError, type ClientErrorCode, isConnectionError } from '@quorate/client';
import { jsonLine, safeLine } from './terminal';

export enum ExitCode {
  Failed = 1,
  Missing = 2,
  Conflict = 3,
  Denied = 4,
  Unreachable = 5,
  /** A write was sent, and may have been applied or not. */
  Unknown = 6,
  Degraded = 7,
  BreaksSchema = 8,
  /** The change was published, and an instance refuses it. */
  Rejected = 9,
  /** The change was published, and not every instance has answered in time. */
  Unconfirmed = 10,
  Different = 11,
}

const EXIT_CODES: Partial<Record<ClientErrorCode, ExitCode>> = {
  NoNode: ExitCode.Missing,
  NodeExists: ExitCode.Conflict,
  NotEmpty: ExitCode.Conflict,
  BadVersion: ExitCode.Conflict,
  NoAuth: ExitCode.Denied,
  AuthFailed: ExitCode.Denied,
  SessionClosedRequireAuth: ExitCode.Denied,
};

const FILE_PROBLEMS: Record<string, string | undefined> = {
  ENOENT: 'does not exist. Check the path.',
  EISDIR: 'is a directory. Give a file.',
  ENOTDIR: 'lies below a file. Check the path.',
  EACCES: 'is closed to this user. Run the command as its owner.',
  EROFS: 'is on a read-only file system. Choose another place.',
  ENOSPC: 'is on a full disk. Free some space there.',
};

const LOCKED_OUT =
  'The ensemble serves this address only with a credential that it knows. Set QUORATE_CREDENTIAL to one from the console, ' +
  'and check that it has not been revoked (SessionClosedRequireAuth)';

/** A failure that has an exit code of its own. `details` join it in JSON. */
export class Failure extends Error {
  constructor(
    readonly exitCode: ExitCode,
    readonly code: string,
    message: string,
    readonly details: object = {},
  ) {
    super(message);
  }
}

export interface OutputFlags {
  json?: boolean;
}

/** Prints the value as JSON, or else the lines. */
export function print({ json }: OutputFlags, value: unknown, lines: readonly string[]): void {
  const shown = json ? [jsonLine(value)] : lines;
  if (shown.length > 0) process.stdout.write(`${shown.join('\n')}\n`);
}

export function note(message: string): void {
  console.error(`quorate: ${safeLine(message)}`);
}

function exitCodeOf(error: Error): ExitCode {
  if (error instanceof Failure) return error.exitCode;
  if (!(error instanceof ClientError)) return ExitCode.Failed;
  if (error.outcome === 'unknown') return ExitCode.Unknown;
  return EXIT_CODES[error.code] ?? (isConnectionError(error) ? ExitCode.Unreachable : ExitCode.Failed);
}

export function describe({ code = '', path, message }: NodeJS.ErrnoException): string {
  if (code === 'SessionClosedRequireAuth') return LOCKED_OUT;
  return FILE_PROBLEMS[code] === undefined ? message : `${path ?? 'The file'} ${FILE_PROBLEMS[code]}`;
}

/** Runs a command, and turns a failure into one line and an exit code. */
export async function reporting(flags: OutputFlags, command: () => Promise<void>): Promise<void> {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough.
    if (error.code !== 'EPIPE') note(`The output cannot be written (${error.code}).`);
    process.exit(error.code === 'EPIPE' ? undefined : ExitCode.Failed);
  });
  try {
    await command();
  } catch (thrown) {
    const error = thrown as Error;
    process.exitCode = exitCodeOf(error);
    const code = error instanceof ClientError || error instanceof Failure ? error.code : 'Failed';
    const details = error instanceof Failure ? error.details : {};
    if (flags.json) console.error(jsonLine({ error: code, message: describe(error), ...details }));
    else note(describe(error));
  }
}
