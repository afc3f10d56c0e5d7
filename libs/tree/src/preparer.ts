import {
  DecodeError,
  ErrorCode,
  Op,
  Permission,
  type Reader,
  readMultiHeader,
  Span,
  type Writer,
} from '@quorate/protocol';
import { CONFIG, type DataTree } from './data-tree';
import { NodeKind } from './node-record';
import { type Caller, NodeRules, type TreeSettings } from './node-rules';
import { PendingNodes } from './pending-nodes';
import { PendingUsage } from './pending-usage';
import { type Session, writeSession } from './sessions';
import { CONFIG_VERSION, TxnType } from './transactions';
import { WriteRequest } from './write-request';

/** How much `auth` ACLs may make a multi outgrow its request. It keeps every transaction small enough to replicate. */
const MAX_GROWTH_BYTES = 32 << 20;

/**
 * Turns requests into transactions, on the leader. It starts on a tree that has applied the whole history, and
 * every transaction that it writes must be proposed, in order. Each starts with {@link begin}.
 */
export class Preparer {
  private readonly pending: PendingNodes;
  private readonly usage: PendingUsage;
  private readonly rules: NodeRules;
  private readonly request = new WriteRequest();
  private readonly scratch = new Span();
  private timeMs = 0;

  constructor(
    private readonly tree: DataTree,
    settings: TreeSettings,
  ) {
    this.pending = new PendingNodes(tree);
    this.usage = new PendingUsage(tree, (message) => settings.log('warn', message));
    this.rules = new NodeRules(tree, this.pending, this.usage, settings);
  }

  begin(zxid: number, timeMs: number, connectionId: number, txn: Writer): void {
    this.timeMs = timeMs;
    this.pending.begin(zxid);
    if (this.tree.quotas.any) this.usage.begin(zxid, timeMs);
    txn.long(timeMs).long(connectionId);
  }

  /** Any write but closeSession and reconfig. A request that is refused or malformed becomes a failure. */
  write(op: Op, body: Reader, caller: Caller, txn: Writer): void {
    const start = txn.length;
    let error = ErrorCode.Ok;
    try {
      if (op === Op.Multi) this.multi(body, caller, txn);
      else if (op === Op.Sync) txn.byte(TxnType.Sync).span(body.span(this.scratch));
      else error = this.rules.prepare(this.request.decode(op, body, false), caller, this.timeMs, txn);
    } catch (thrown) {
      if (!(thrown instanceof DecodeError)) throw thrown;
      this.finishUndo(true);
      error = ErrorCode.MarshallingError;
    }
    if (error === ErrorCode.Ok) return;
    txn.length = start;
    this.failure(error, txn);
  }

  failure(error: ErrorCode, txn: Writer): void {
    txn.byte(TxnType.Failure).int(error);
  }

  attachSession(session: Session, txn: Writer): void {
    writeSession(txn.byte(TxnType.AttachSession), session);
  }

  mayReconfigure({ identities }: Caller): boolean {
    return identities.may(Permission.Write, this.pending.get(CONFIG).acl);
  }

  setConfig(text: string, txn: Writer): void {
    this.pending.get(CONFIG).version = CONFIG_VERSION;
    txn.byte(TxnType.SetConfig).string(text);
  }

  /** Once every proposal is applied. */
  exists(path: Span): boolean {
    return this.pending.get(path).exists;
  }

  /** A session's ephemeral nodes, once every proposal is applied. A path may come twice. */
  *ownedBy(key: number): Iterable<Span> {
    for (const path of this.pending.pathsOf(key)) {
      const { exists, kind, lifetime } = this.pending.get(path);
      if (exists && kind === NodeKind.Ephemeral && lifetime === key) yield path;
    }
  }

  /** The caller must prepare no later write of this session. */
  closeSession(key: number, txn: Writer): void {
    for (const path of this.ownedBy(key)) this.rules.remove(this.pending.get(path), this.rules.parentOf(path));
    txn.byte(TxnType.CloseSession).long(key);
  }

  /** The containers that have emptied and the TTL nodes that have run out, judged with all proposed writes. */
  *reapable(timeMs: number): Iterable<Span> {
    for (const id of this.tree.reapable) {
      const path = this.tree.nodes.record(id).path(this.scratch);
      const { exists, numChildren, kind, creations, mtime, lifetime } = this.pending.get(path);
      const due = kind === NodeKind.Container ? creations > 0 : kind === NodeKind.Ttl && timeMs - mtime > lifetime;
      if (exists && numChildren === 0 && due) yield path;
    }
  }

  /** Deletes what {@link reapable} has just yielded. */
  reap(path: Span, txn: Writer): void {
    this.rules.remove(this.pending.get(path), this.rules.parentOf(path));
    txn.byte(TxnType.Delete).span(path);
  }

  private finishUndo(rollBack: boolean): void {
    this.pending.finishUndo(rollBack);
    if (rollBack) this.usage.rollBack();
  }

  private multi(body: Reader, caller: Caller, txn: Writer): void {
    const start = txn.length;
    let error = ErrorCode.Ok;
    const maxBytes = body.remaining + MAX_GROWTH_BYTES;
    let steps = 0;
    let failedStep = 0;
    txn.byte(TxnType.Multi);
    this.pending.startUndo();
    // The steps after a failed one are still decoded: the reply counts them, and a malformed one outranks the failure.
    for (let op = readMultiHeader(body); op !== null; op = readMultiHeader(body), steps++) {
      const request = this.request.decode(op, body, true);
      if (error !== ErrorCode.Ok) continue;
      error = this.rules.prepare(request, caller, this.timeMs, txn);
      if (txn.length - start > maxBytes) error = ErrorCode.BadArguments;
      failedStep = steps;
    }
    this.finishUndo(error !== ErrorCode.Ok);
    if (error === ErrorCode.Ok) return;
    txn.length = start;
    txn.byte(TxnType.MultiFailure).int(steps).int(failedStep).int(error);
  }
}
