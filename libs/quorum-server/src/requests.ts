import { DecodeError, NO_BYTES, type Op, type Reader, type Writer } from '@quorate/protocol';
import { type Attachment, type Identities, readAttachment, writeAttachment } from '@quorate/tree';

export interface AttachRequest {
  /** 0n opens a new session. */
  readonly sessionId: bigint;
  readonly password: Buffer;
  readonly lastZxidSeen: number;
  readonly attachment: Attachment;
}

/** The way to the leader. An attach or a write comes back as one committed transaction, or not at all. */
export interface Submitter {
  attach(request: AttachRequest): void;
  write(connectionId: number, identities: Identities, op: Op, body: Reader): void;
  /** The client's side has closed the connection, and left its session open. */
  socketLost(connectionId: number): void;
  /** Ends the connection's session, unasked. */
  expel(connectionId: number): void;
}

export enum RequestType {
  /** bigint sessionId, buffer password, long lastZxidSeen, attachment */
  Attach = 1,
  /** long connectionId, buffer identities, int op, then the client's own bytes */
  Write = 2,
  /** long connectionId */
  SocketLost = 3,
  /** long connectionId */
  Expel = 4,
}

/** Submits from a member that follows. */
export class Forwarder implements Submitter {
  constructor(private readonly begin: () => Writer) {}

  attach({ sessionId, password, lastZxidSeen, attachment }: AttachRequest): void {
    writeAttachment(
      this.begin().byte(RequestType.Attach).bigint(sessionId).buffer(password).long(lastZxidSeen),
      attachment,
    );
  }

  write(connectionId: number, identities: Identities, op: Op, body: Reader): void {
    const out = this.begin().byte(RequestType.Write).long(connectionId).span(identities.encoded).int(op);
    out.copy(body.memory, body.at, body.remaining);
  }

  socketLost(connectionId: number): void {
    this.begin().byte(RequestType.SocketLost).long(connectionId);
  }

  expel(connectionId: number): void {
    this.begin().byte(RequestType.Expel).long(connectionId);
  }
}

export function readRequestType(from: Reader): RequestType {
  const type = from.byte();
  if (!(type in RequestType)) throw new DecodeError(`a request cannot have the type ${type}`);
  return type;
}

export function readAttachRequest(from: Reader): AttachRequest {
  const [sessionId, password, lastZxidSeen] = [from.bigint(), from.buffer() ?? NO_BYTES, from.long()];
  return { sessionId, password, lastZxidSeen, attachment: readAttachment(from) };
}
