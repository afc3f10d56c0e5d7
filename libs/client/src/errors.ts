import { ErrorCode } from '@quorate/protocol';

/** ZooKeeper's error names, and three for requests that the client itself turns down. */
export type ClientErrorCode = Exclude<keyof typeof ErrorCode, 'Ok'> | 'Closed' | 'RequestTooLarge' | 'TooManyRequests';

/** `failed`: nothing changed, and nothing will. `unknown`: the write was sent, and may have been applied or not. */
export type Outcome = 'failed' | 'unknown';

interface ErrorDetails {
  path?: string;
  outcome?: Outcome;
  opIndex?: number;
}

export class ClientError extends Error {
  override readonly name = 'ClientError';
  readonly path: string | undefined;
  readonly outcome: Outcome;
  /** For a multi, the position of the operation that failed. */
  readonly opIndex: number | undefined;

  constructor(
    readonly code: ClientErrorCode,
    message: string,
    { path, outcome = 'failed', opIndex }: ErrorDetails = {},
  ) {
    super(message);
    this.path = path;
    this.outcome = outcome;
    this.opIndex = opIndex;
  }
}

export function hasCode(error: unknown, ...codes: ClientErrorCode[]): error is ClientError {
  return error instanceof ClientError && codes.includes(error.code);
}

/** Whether the connection or the session was at fault, so that the same request may succeed later. */
export function isConnectionError(error: unknown): error is ClientError {
  return hasCode(error, 'ConnectionLoss', 'SessionExpired', 'SessionMoved', 'UnknownSession', 'OperationTimeout');
}

const EXPLANATIONS: Partial<Record<ClientErrorCode, string>> = {
  NoNode: 'the znode, or the parent of a new one, does not exist',
  NodeExists: 'the znode already exists',
  NotEmpty: 'the znode has children',
  BadVersion: 'the znode has changed since that version',
  NoAuth: 'the ACL does not allow it',
  InvalidAcl: 'the ACL is empty or malformed, or uses "auth" before any addAuth',
  NoChildrenForEphemerals: 'an ephemeral znode cannot have children',
  AuthFailed: 'the server does not accept this scheme or credential',
  SessionExpired: 'the session has ended',
  Unimplemented: 'the server does not support it (TTL nodes need extendedTypesEnabled=true)',
  BadArguments: 'the server found an argument invalid',
  NotReadOnly: 'the server has no quorum, and serves only reads',
  ReconfigDisabled: 'the servers need reconfigEnabled=true',
  ReconfigInProgress: 'another change of membership is under way',
  NewConfigNoQuorum: 'a majority of the new membership is not connected and up to date',
  QuotaExceeded: 'it would exceed a hard quota',
};

/** With these, a server does not promise that a write had no effect. */
const INCONCLUSIVE: readonly ClientErrorCode[] = ['SystemError', 'ConnectionLoss', 'OperationTimeout'];

/** What a request is called in an error. */
export interface Subject {
  readonly name: string;
  readonly path: string | undefined;
  readonly isWrite: boolean;
}

export function requestError(
  { name, path }: Subject,
  code: ClientErrorCode,
  reason: string,
  details: ErrorDetails = {},
): ClientError {
  const verdict = details.outcome === 'unknown' ? 'may or may not have been applied' : 'failed';
  const subject = path === undefined ? name : `${name} ${path}`;
  return new ClientError(code, `${subject} ${verdict}: ${reason} (${code})`, { path, ...details });
}

export function serverError(subject: Subject, errorNumber: number, opIndex?: number): ClientError {
  const code = (ErrorCode[errorNumber] ?? 'SystemError') as ClientErrorCode;
  const outcome = subject.isWrite && INCONCLUSIVE.includes(code) ? 'unknown' : 'failed';
  const reason = EXPLANATIONS[code] ?? `the server answered with error ${errorNumber}`;
  return requestError(subject, code, reason, { outcome, opIndex });
}
