import {
  DecodeError,
  ErrorCode,
  Op,
  Permission,
  type Reader,
  readMultiHeader,
  Span,
  writeAcl,
  writeMultiEnd,
  writeMultiHeader,
  type Writer,
} from '@quorate/protocol';
import type { DataTree } from './data-tree';
import { NO_NODE } from './node-table';
import { addWatch, checkWatches, restoreWatches } from './watch-requests';
import { type Watcher, type Watches, WatchKind } from './watches';

const ROOT = Span.of('/');
const NUL = 0;
const ERROR_AT = 16;
const BODY_AT = 20;
/** A small multiRead can name a large node many times over. */
const MAX_MULTI_READ_BYTES = 64 << 20;

/** The connection that asks. */
export type ReadClient = Watcher;

/** Data that `getData` finds where the tree has no node, or the error to give. */
export type VirtualNodes = (path: Span, client: ReadClient) => Buffer | ErrorCode;

/** Starts a reply frame, which the caller ends. */
export function beginReply(out: Writer, xid: number, zxid: number, error: ErrorCode): number {
  const frame = out.beginFrame();
  out.int(xid).long(zxid).int(error);
  return frame;
}

/** Answers the requests that a member serves from its own tree, straight into the client's output. */
export class Reads {
  private readonly path = new Span();

  constructor(
    private readonly tree: DataTree,
    private readonly watches: Watches,
    private readonly virtualNodes: VirtualNodes,
  ) {}

  /** Returns false, having written nothing, if the opcode is not a read. */
  answer(xid: number, op: Op, body: Reader, client: ReadClient): boolean {
    const out = client.output();
    // setWatches has no reply body, and its events go before its reply.
    const restoring = op === Op.SetWatches || op === Op.SetWatches2;
    let frame = restoring ? -1 : beginReply(out, xid, this.tree.zxid, ErrorCode.Ok);
    let error: ErrorCode | null;
    try {
      error = this.dispatch(op, body, client, out);
    } catch (thrown) {
      if (!(thrown instanceof DecodeError)) throw thrown;
      error = ErrorCode.MarshallingError;
    }
    if (restoring) frame = beginReply(out, xid, this.tree.zxid, ErrorCode.Ok);
    if (error === null) {
      out.length = frame;
      return false;
    }
    if (error !== ErrorCode.Ok) {
      out.length = frame + BODY_AT;
      out.memory.view.setInt32(frame + ERROR_AT, error);
    }
    out.endFrame(frame);
    return true;
  }

  private dispatch(op: Op, body: Reader, client: ReadClient, out: Writer): ErrorCode | null {
    switch (op) {
      case Op.GetData:
      case Op.Exists:
      case Op.GetChildren:
      case Op.GetChildren2:
        return this.readNode(op, this.readPath(body), body.bool(), client, out);
      case Op.GetAcl:
      case Op.GetAllChildrenNumber:
        return this.readNode(op, this.readPath(body), false, client, out);
      case Op.MultiRead:
        return this.multiRead(body, client, out);
      case Op.GetEphemerals:
        this.listEphemerals(body.string(), client, out);
        return ErrorCode.Ok;
      case Op.WhoAmI:
        out.list(client.identities.list, (_, { scheme, id }) => {
          out.string(scheme).string(scheme === 'digest' ? id.split(':')[0] : id);
        });
        return ErrorCode.Ok;
      case Op.AddWatch:
        out.int(ErrorCode.Ok);
        return addWatch(this.watches, client, body);
      case Op.CheckWatches:
      case Op.RemoveWatches:
        return checkWatches(this.watches, client, body, op === Op.RemoveWatches);
      case Op.SetWatches:
      case Op.SetWatches2:
        restoreWatches(this.tree, this.watches, client, body, op === Op.SetWatches2);
        return ErrorCode.Ok;
      default:
        return null;
    }
  }

  private readPath(body: Reader): Span {
    const path = body.span(this.path);
    if (path.length < 0) throw new DecodeError('the path is null');
    return path.length === 0 ? ROOT : path;
  }

  private readNode(op: Op, path: Span, watch: boolean, client: ReadClient, out: Writer): ErrorCode {
    const { nodes } = this.tree;
    const node = nodes.find(path);
    if (node === NO_NODE) return this.readMissingNode(op, path, watch, client, out);
    const record = nodes.record(node);
    const acl = this.tree.aclOf(record);
    const needed = op === Op.GetAcl ? Permission.Read | Permission.Admin : Permission.Read;
    if (!this.tree.policy.permits(client.identities, needed, acl, path)) return ErrorCode.NoAuth;

    const ofChildren = op === Op.GetChildren || op === Op.GetChildren2;
    const kind = ofChildren ? WatchKind.Children : WatchKind.Data;
    if (watch && !this.watches.add(client, kind, path.key())) return ErrorCode.QuotaExceeded;
    if (op === Op.GetData) {
      record.writeData(out);
    } else if (ofChildren) {
      nodes.writeChildNames(node, out);
    } else if (op === Op.GetAllChildrenNumber) {
      out.int(nodes.subtree(node).length - 1);
    } else if (op === Op.GetAcl) {
      // A digest id is an unsalted password hash, so only the node's administrators see it.
      const masked = !this.tree.policy.permits(client.identities, Permission.Admin, acl, path);
      const shown = acl.entries.map((entry) =>
        masked && entry.scheme === 'digest' ? { ...entry, id: entry.id.replace(/:.*/s, ':x') } : entry,
      );
      writeAcl(out, shown);
    }
    if (op !== Op.GetChildren && op !== Op.GetAllChildrenNumber) nodes.record(node).writeStat(out);
    return ErrorCode.Ok;
  }

  private readMissingNode(op: Op, path: Span, watch: boolean, client: ReadClient, out: Writer): ErrorCode {
    if (op === Op.Exists) {
      if (path.subarray().includes(NUL)) return ErrorCode.BadArguments;
      if (watch && !this.watches.add(client, WatchKind.Data, path.key())) return ErrorCode.QuotaExceeded;
    }
    const data = op === Op.GetData ? this.virtualNodes(path, client) : ErrorCode.NoNode;
    if (typeof data === 'number') return data;
    out.buffer(data).long(0).long(0).long(0).long(0).int(0).int(0).int(0).long(0).int(data.length).int(0).long(0);
    return ErrorCode.Ok;
  }

  private multiRead(body: Reader, client: ReadClient, out: Writer): ErrorCode {
    const limit = out.length + MAX_MULTI_READ_BYTES;
    for (let op = readMultiHeader(body); op !== null; op = readMultiHeader(body)) {
      if (op !== Op.GetData && op !== Op.GetChildren) throw new DecodeError(`a multiRead cannot hold the opcode ${op}`);
      const path = this.readPath(body);
      body.bool();
      const entry = out.length;
      const error = this.readNode(op, path, false, client, writeMultiHeader(out, op, ErrorCode.Ok));
      if (out.length > limit) return ErrorCode.BadArguments;
      if (error === ErrorCode.Ok) continue;
      out.length = entry;
      writeMultiHeader(out, Op.Error, error).int(error);
    }
    writeMultiEnd(out);
    return ErrorCode.Ok;
  }

  private listEphemerals(prefix: string, client: ReadClient, out: Writer): void {
    const owned = this.tree.sessions.ownedBy(client.sessionKey);
    const paths = Array.from(owned, (node) => this.tree.nodes.record(node).path(this.path).text());
    const matching = ['', '/'].includes(prefix.trim()) ? paths : paths.filter((path) => path.startsWith(prefix));
    out.list(matching, (_, path) => out.string(path));
  }
}
