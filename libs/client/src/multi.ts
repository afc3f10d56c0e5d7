import {
  DecodeError,
  ErrorCode,
  Op,
  type Reader,
  readMultiHeader,
  type Stat,
  StatAt,
  writeMultiEnd,
  writeMultiHeader,
  Writer,
} from '@quorate/protocol';
import type { Chroot } from './connect-string';
import { ClientError, serverError } from './errors';
import {
  createCall,
  type CreateOptions,
  type Data,
  type NodeData,
  readCall,
  readNames,
  readNodeData,
  setDataCall,
  versionCall,
  type VersionOption,
} from './operations';
import type { Call } from './request';

export type WriteOp =
  | ({ type: 'create'; path: string; data?: Data } & CreateOptions)
  | ({ type: 'setData'; path: string; data: Data } & VersionOption)
  | ({ type: 'delete' | 'check'; path: string } & VersionOption);

export interface ReadOp {
  type: 'getData' | 'getChildren';
  path: string;
}

interface Results {
  create: { path: string };
  setData: Stat;
  delete: undefined;
  check: undefined;
  getData: NodeData | ClientError;
  getChildren: string[] | ClientError;
}

/** One result for each operation, typed by its position. */
export type MultiResults<Ops extends readonly (WriteOp | ReadOp)[]> = {
  -readonly [Index in keyof Ops]: Results[Ops[Index]['type']];
};

const REQUEST_HEADER_BYTES = 8;

function callOf(chroot: Chroot, op: WriteOp | ReadOp): Call<unknown> {
  switch (op.type) {
    case 'create': {
      // ZooKeeper before 3.9 gives no Stat for a plain create in a multi, so none is asked for or returned.
      const call = createCall(chroot, op.path, op.data ?? '', op);
      const decode = (reader: Reader): Results['create'] => ({ path: chroot.fromServer(reader.string()) });
      return { ...call, op: call.op === Op.Create2 ? Op.Create : call.op, decode };
    }
    case 'setData':
      return setDataCall(chroot, op.path, op.data, op);
    case 'delete':
    case 'check':
      return versionCall(chroot, op.type, op.path, op);
    case 'getData':
    case 'getChildren': {
      const serverPath = chroot.toServer(op.path);
      const encode = (writer: Writer): Writer => writer.string(serverPath).bool(false);
      return op.type === 'getData'
        ? readCall(op.type, Op.GetData, op.path, encode, readNodeData)
        : readCall(op.type, Op.GetChildren, op.path, encode, readNames);
    }
    default:
      throw new ClientError('BadArguments', `Unknown operation type ${JSON.stringify((op as WriteOp).type)}`);
  }
}

function encodeAll(writer: Writer, calls: Call<unknown>[]): Writer {
  for (const call of calls) call.encode(writeMultiHeader(writer, call.op, -1));
  return writeMultiEnd(writer);
}

function decodeEntry(reader: Reader, call: Call<unknown>, index: number): unknown {
  const op = readMultiHeader(reader);
  if (op === null) throw new DecodeError('a multi has fewer results than operations');
  if (op !== Op.Error) {
    const result = call.decode(reader);
    if (op === Op.Create2) reader.skip(StatAt.End);
    return result;
  }
  const errorNumber = reader.int();
  // In a failed multi, the operations before the one at fault report no error.
  if (errorNumber === ErrorCode.Ok) return undefined;
  const error = serverError(call, errorNumber, index);
  if (call.isWrite) throw error;
  return error;
}

export function multiCall<Ops extends readonly (WriteOp | ReadOp)[]>(
  chroot: Chroot,
  name: 'multi' | 'multiRead',
  ops: Ops,
): Call<MultiResults<Ops>> {
  const calls = ops.map((op) => callOf(chroot, op));
  const isWrite = name === 'multi';
  const stray = calls.find((call) => call.isWrite !== isWrite);
  if (stray !== undefined) throw new ClientError('BadArguments', `${name} cannot hold ${stray.name}`);
  return {
    name,
    path: undefined,
    isWrite,
    op: isWrite ? Op.Multi : Op.MultiRead,
    encode: (writer) => encodeAll(writer, calls),
    decode: (reader) => calls.map((call, index) => decodeEntry(reader, call, index)) as MultiResults<Ops>,
  };
}

/** The length of the call's frame, as a server counts it against its limit. */
export function frameBytes(call: Call<unknown>): number {
  const writer = new Writer();
  call.encode(writer);
  return REQUEST_HEADER_BYTES + writer.length;
}
