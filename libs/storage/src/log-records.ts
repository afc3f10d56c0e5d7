import { DecodeError, Reader, Span, type Writer } from '@quorate/protocol';

/** A log's block is a series of records, each a byte for its type and then these fields. */
enum RecordType {
  /** long zxid, int digest. It is the first record of a log. */
  Start = 1,
  /** long committedZxid, buffer batch */
  Append = 2,
  /** long zxid. A record rather than a cut of the file, so that it is atomic and ordered like the others. */
  Truncate = 3,
  /** long committedZxid. It ends a clean run, which proves that the block before it was whole. */
  Seal = 4,
}

export interface Checkpoint {
  readonly zxid: number;
  readonly digest: number;
}

export interface LogListener {
  /** All up to the checkpoint is committed, and the log that starts here repeats whatever came after it. */
  startLog(checkpoint: Checkpoint): void;
  /** The bytes are valid only during the call. */
  append(batch: Buffer): void;
  truncateAfter(zxid: number): void;
  commit(zxid: number): void;
}

export function writeStart(out: Writer, { zxid, digest }: Checkpoint): void {
  out.byte(RecordType.Start).long(zxid).int(digest);
}

export function writeAppend(out: Writer, batch: Buffer, committedZxid: number): void {
  out.byte(RecordType.Append).long(committedZxid).buffer(batch);
}

export function writeTruncate(out: Writer, zxid: number): void {
  out.byte(RecordType.Truncate).long(zxid);
}

export function writeSeal(out: Writer, committedZxid: number): void {
  out.byte(RecordType.Seal).long(committedZxid);
}

export function replayBlock(payload: Buffer, listener: LogListener): void {
  const from = Reader.of(payload);
  const batch = new Span();
  while (from.remaining > 0) {
    const type: RecordType = from.byte();
    const zxid = from.long();
    if (type === RecordType.Start) listener.startLog({ zxid, digest: from.int() });
    else if (type === RecordType.Truncate) listener.truncateAfter(zxid);
    else if (type === RecordType.Append || type === RecordType.Seal) listener.commit(zxid);
    else throw new DecodeError(`it holds a record of the unknown type ${type as number}`);
    if (type === RecordType.Append) listener.append(from.span(batch).subarray());
  }
}
