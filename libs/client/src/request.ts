import { Op, type Reader, type Writer } from '@quorate/protocol';
import { serverError, type Subject } from './errors';
import type { Credential } from './options';

/** How one request is encoded, and what its reply means. */
export interface Call<T> extends Subject {
  readonly op: Op;
  encode(writer: Writer): unknown;
  /** Runs as the reply arrives, before any later event is handled. It may throw a ClientError. */
  decode(reader: Reader): T;
  /** The result for an error that is no failure of this call, or undefined. */
  recover?(errorNumber: number): T | undefined;
}

/** A call on its way. */
export class Request {
  xid = 0;
  sentAtMs = 0;
  timesSent = 0;

  constructor(
    readonly call: Call<unknown>,
    readonly resolve: (result: never) => void,
    readonly reject: (error: unknown) => void,
  ) {}

  /** Throws a ClientError if the server refused the call. */
  resultOf(errorNumber: number, body: Reader): unknown {
    if (errorNumber === 0) return this.call.decode(body);
    const result = this.call.recover?.(errorNumber);
    if (result === undefined) throw serverError(this.call, errorNumber);
    return result;
  }
}

export const ignore = (): void => undefined;

/** A call whose reply has no body. */
export function plainCall(name: string, op: Op, encode: (writer: Writer) => unknown = ignore): Call<void> {
  return { name, path: undefined, isWrite: false, op, encode, decode: ignore };
}

export function authCall({ scheme, credential }: Credential): Call<void> {
  const bytes = Buffer.from(credential);
  return plainCall(`addAuth ${scheme}`, Op.Auth, (writer) => writer.int(0).string(scheme).buffer(bytes));
}
