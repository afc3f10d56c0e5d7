import {
  ANY_VERSION,
  type CreateMode,
  Op,
  OPEN_ACL,
  StatAt,
  writeAcl,
  writeMultiEnd,
  writeMultiHeader,
  Writer,
} from '@quorate/protocol';

/** A request, and the length of the body of its right reply. */
export interface Step {
  op: Op;
  encode(writer: Writer): unknown;
  replyBytes: number;
}

const MULTI_HEADER_BYTES = 9;
const COUNTER_DIGITS = 10;
const stringBytes = (text: string): number => 4 + Buffer.byteLength(text);
const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const step = (op: Op, replyBytes: number, encode: Step['encode']): Step => ({ op, encode, replyBytes });

export const getData = (path: string, valueBytes: number, watch = false): Step =>
  step(Op.GetData, 4 + valueBytes + StatAt.End, (writer) => writer.string(path).bool(watch));

export const setData = (path: string, value: Buffer): Step =>
  step(Op.SetData, StatAt.End, (writer) => writer.string(path).buffer(value).int(ANY_VERSION));

export const getChildren = (path: string, names: string[]): Step =>
  step(Op.GetChildren, 4 + sum(names.map(stringBytes)), (writer) => writer.string(path).bool(false));

export const create = (path: string, value: Buffer, mode: CreateMode, sequential = false): Step =>
  step(Op.Create, stringBytes(path) + (sequential ? COUNTER_DIGITS : 0), (writer) =>
    writeAcl(writer.string(path).buffer(value), OPEN_ACL).int(mode),
  );

export const remove = (path: string): Step => step(Op.Delete, 0, (writer) => writer.string(path).int(ANY_VERSION));

export const sync = step(Op.Sync, stringBytes('/'), (writer) => writer.string('/'));

export const closeSession = step(Op.CloseSession, 0, () => undefined);

export const digestAuth = (credential: string): Step =>
  step(Op.Auth, 0, (writer) => writer.int(0).string('digest').string(credential));

export const multi = (steps: Step[]): Step =>
  step(Op.Multi, sum(steps.map(({ replyBytes }) => MULTI_HEADER_BYTES + replyBytes)) + MULTI_HEADER_BYTES, (writer) => {
    for (const { op, encode } of steps) encode(writeMultiHeader(writer, op, -1));
    writeMultiEnd(writer);
  });

/** Encodes the steps back to back, with rising xids. Step `i` lies from `offsets[i]` to `offsets[i + 1]`. */
export function framesOf(steps: Step[], firstXid = 1): { bytes: Buffer; offsets: number[] } {
  const writer = new Writer();
  const offsets = steps.map(({ op, encode }, index) => {
    const start = writer.beginFrame();
    encode(writer.int(firstXid + index).int(op));
    writer.endFrame(start);
    return start;
  });
  return { offsets: [...offsets, writer.length], bytes: writer.take() };
}
