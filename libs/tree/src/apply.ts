import {
  DecodeError,
  ErrorCode,
  Op,
  type Reader,
  Span,
  writeMultiEnd,
  writeMultiHeader,
  type Writer,
} from '@quorate/protocol';
import { CONFIG, type DataTree } from './data-tree';
import { readSession, type Session } from './sessions';
import { CONFIG_VERSION, TxnType } from './transactions';

export interface SessionListener {
  /** The session has closed, or has left this attachment for another. */
  sessionDetached(previous: Session): void;
  sessionAttached(session: Session): void;
}

const path = new Span();
const data = new Span();
const acl = new Span();

/** Reads the header of a transaction, and returns the id of the connection that asked for it. */
export function connectionOf(txn: Reader): number {
  const start = txn.at;
  txn.skip(8);
  const connectionId = txn.long();
  txn.at = start;
  return connectionId;
}

/** The member list that a transaction stores, if it is of that kind. */
export function configOf(txn: Reader): string | null {
  txn.skip(16);
  return txn.byte() === TxnType.SetConfig ? txn.string() : null;
}

/**
 * Applies one committed transaction, and returns the error code of its reply.
 * The member whose client is waiting passes `reply`, which gets the reply's body.
 */
export function applyTransaction(
  tree: DataTree,
  zxid: number,
  txn: Reader,
  reply: Writer | null,
  listener: SessionListener,
): ErrorCode {
  tree.advanceTo(zxid, txn.long());
  txn.skip(8);
  const type: TxnType = txn.byte();
  switch (type) {
    case TxnType.Failure:
      return txn.int();
    case TxnType.AttachSession: {
      const session = readSession(txn);
      const previous = tree.sessions.get(session.key);
      tree.sessions.put(session);
      if (previous !== undefined) listener.sessionDetached(previous);
      listener.sessionAttached(session);
      break;
    }
    case TxnType.CloseSession: {
      const session = tree.sessions.get(txn.long())!;
      tree.closeSession(session.key);
      listener.sessionDetached(session);
      break;
    }
    case TxnType.SetConfig: {
      const node = tree.existing(CONFIG);
      tree.setData(node, txn.span(data), CONFIG_VERSION);
      if (reply !== null) tree.nodes.record(node).writeStat(reply.span(data));
      break;
    }
    case TxnType.Sync:
      reply?.span(txn.span(path));
      break;
    case TxnType.Multi:
      while (txn.remaining > 0) applyChange(tree, txn.byte(), txn, reply, true);
      if (reply !== null) writeMultiEnd(reply);
      break;
    case TxnType.MultiFailure:
      if (reply !== null) writeMultiFailure(txn.int(), txn.int(), txn.int(), reply);
      break;
    default:
      applyChange(tree, type, txn, reply, false);
  }
  return ErrorCode.Ok;
}

function applyChange(tree: DataTree, type: TxnType, txn: Reader, reply: Writer | null, inMulti: boolean): void {
  const headers = inMulti ? reply : null;
  switch (type) {
    case TxnType.Create: {
      const node = tree.create(txn.span(path), txn.span(data), txn.span(acl), txn.byte(), txn.long());
      const withStat = txn.bool();
      if (headers !== null) writeMultiHeader(headers, withStat ? Op.Create2 : Op.Create, ErrorCode.Ok);
      reply?.span(path);
      if (withStat && reply !== null) tree.nodes.record(node).writeStat(reply);
      return;
    }
    case TxnType.SetData:
    case TxnType.SetAcl: {
      const node = tree.existing(txn.span(path));
      if (type === TxnType.SetData) tree.setData(node, txn.span(data));
      else tree.setAcl(node, txn.span(acl));
      if (headers !== null) writeMultiHeader(headers, Op.SetData, ErrorCode.Ok);
      if (reply !== null) tree.nodes.record(node).writeStat(reply);
      return;
    }
    case TxnType.Delete:
      tree.delete(tree.existing(txn.span(path)));
      if (headers !== null) writeMultiHeader(headers, Op.Delete, ErrorCode.Ok);
      return;
    case TxnType.Check:
      if (headers !== null) writeMultiHeader(headers, Op.Check, ErrorCode.Ok);
      return;
    default:
      throw new DecodeError(`unknown transaction type ${type}`);
  }
}

function writeMultiFailure(stepCount: number, failedStep: number, error: ErrorCode, reply: Writer): void {
  for (let step = 0; step < stepCount; step++) {
    const code = step < failedStep ? ErrorCode.Ok : step === failedStep ? error : ErrorCode.RuntimeInconsistency;
    writeMultiHeader(reply, Op.Error, code).int(code);
  }
  writeMultiEnd(reply);
}
