import {
  ANY_VERSION,
  CreateMode,
  ErrorCode,
  isValidPath,
  Op,
  parentSpan,
  Permission,
  Span,
  SUSPECTS_PATH,
  Writer,
} from '@quorate/protocol';
import type { AclList } from './acl-list';
import { BUILT_IN_PATHS, CONFIG, type DataTree } from './data-tree';
import type { Identities } from './identities';
import { MAX_CREATIONS, nextVersion, NodeKind } from './node-record';
import type { PendingNode, PendingNodes } from './pending-nodes';
import type { PendingUsage } from './pending-usage';
import { TxnType } from './transactions';
import { readRequestedAcl, type WriteRequest } from './write-request';

const MAX_TTL_MS = 2 ** 40 - 1;
/** Recursive watches, quotas and the policy look at every ancestor of a znode that changes. */
const MAX_DEPTH = 1000;
const SEQUENCE_DIGITS = 10;
const SUSPECTS = Span.of(SUSPECTS_PATH);
const BUILT_IN = BUILT_IN_PATHS.map((path) => Span.of(path));

export interface Caller {
  readonly sessionKey: number;
  readonly identities: Identities;
}

export interface TreeSettings {
  /** Whether TTL nodes may be created. */
  readonly extendedTypesEnabled: boolean;
  /** Whether hard quotas refuse writes, and soft ones are logged. */
  readonly enforceQuota: boolean;
  readonly log: (level: 'warn', message: string) => void;
  /** Of `sasl` and `x509`, those that an ACL may name. */
  readonly extraAclSchemes: readonly string[];
}

/**
 * ZooKeeper's rules for changing a znode, checked in its order, since the first failure decides the error code.
 * A change that passes is recorded as pending and written to `txn`; one that fails does neither.
 */
export class NodeRules {
  private readonly parentPath = new Span();
  private readonly sequentialPath = new Span();
  private readonly sequentialBytes = new Writer();

  constructor(
    private readonly tree: DataTree,
    private readonly pending: PendingNodes,
    private readonly usage: PendingUsage,
    private readonly settings: TreeSettings,
  ) {}

  prepare(request: WriteRequest, caller: Caller, timeMs: number, txn: Writer): ErrorCode {
    switch (request.op) {
      case Op.SetData:
      case Op.Check:
        return this.setDataOrCheck(request, caller, timeMs, txn);
      case Op.Delete:
        return this.delete(request, caller, txn);
      case Op.SetAcl:
        return this.setAcl(request, caller, txn);
      default:
        return this.create(request, caller, timeMs, txn);
    }
  }

  /** Records the removal of an existing node without children. */
  remove(node: PendingNode, parent: PendingNode): void {
    node.exists = false;
    parent.numChildren--;
    if (this.hasQuotas) this.usage.charge(node.path.key(), -1, -node.dataLength);
  }

  parentOf(path: Span): PendingNode {
    return this.pending.get(parentSpan(path, this.parentPath));
  }

  private get hasQuotas(): boolean {
    return this.tree.quotas.any && this.settings.enforceQuota;
  }

  private permits({ identities }: Caller, permission: number, { acl }: PendingNode, path: Span): boolean {
    return this.tree.policy.permits(identities, permission, acl, path);
  }

  private create(request: WriteRequest, caller: Caller, timeMs: number, txn: Writer): ErrorCode {
    const modeError = this.checkMode(request);
    if (modeError !== ErrorCode.Ok) return modeError;
    const valid = isValidPath(request.path);
    if (request.path.length < 0) return ErrorCode.MarshallingError;
    if (!valid && hasNoParent(request.path)) return ErrorCode.BadArguments;
    const acl = this.resolveAcl(request, caller);
    if (acl === null) return ErrorCode.InvalidAcl;
    const parent = this.parentOf(request.path);
    if (!parent.exists) return ErrorCode.NoNode;
    if (!this.permits(caller, Permission.Create, parent, request.path)) return ErrorCode.NoAuth;

    const sequential = isSequential(request.mode);
    // Past the last number, a name would repeat or sort before its elders, and so break a lock.
    if (sequential && parent.creations === MAX_CREATIONS) return ErrorCode.BadArguments;
    const path = sequential ? this.withSequence(request.path, parent.creations) : request.path;
    if ((!valid && !isValidPath(path)) || isTooDeep(path)) return ErrorCode.BadArguments;
    if (sequential && !this.permits(caller, Permission.Create, parent, path)) return ErrorCode.NoAuth;
    const node = this.pending.get(path);
    if (node.exists) return ErrorCode.NodeExists;
    if (path.equals(SUSPECTS) && !caller.identities.isSuper) return ErrorCode.NoAuth;
    if (parent.kind === NodeKind.Ephemeral) return ErrorCode.NoChildrenForEphemerals;
    const bytes = Math.max(request.data.length, 0);
    if (this.hasQuotas && !this.usage.allows(node.path.key(), 1, bytes)) return ErrorCode.QuotaExceeded;

    if (this.hasQuotas) this.usage.charge(node.path.key(), 1, bytes);
    if (parent.creations < MAX_CREATIONS) parent.creations++;
    parent.numChildren++;
    node.exists = true;
    node.kind = kindOf(request);
    node.lifetime =
      node.kind === NodeKind.Ephemeral ? caller.sessionKey : node.kind === NodeKind.Ttl ? request.ttlMs : 0;
    node.acl = acl;
    node.version = node.aversion = node.creations = node.numChildren = 0;
    node.mtime = timeMs;
    node.dataLength = bytes;
    if (node.kind === NodeKind.Ephemeral) this.pending.addEphemeral(node);
    txn.byte(TxnType.Create).span(path).span(request.data).span(acl.encoded);
    txn.byte(node.kind).long(node.lifetime);
    txn.bool(request.op !== Op.Create);
    return ErrorCode.Ok;
  }

  private delete({ path, version }: WriteRequest, caller: Caller, txn: Writer): ErrorCode {
    if (!isValidPath(path) && hasNoParent(path)) return ErrorCode.BadArguments;
    for (const builtIn of BUILT_IN) if (path.equals(builtIn)) return ErrorCode.BadArguments;
    const node = this.pending.get(path);
    const parent = this.parentOf(path);
    if (!parent.exists) return ErrorCode.NoNode;
    if (!this.permits(caller, Permission.Delete, parent, path)) return ErrorCode.NoAuth;
    if (!node.exists) return ErrorCode.NoNode;
    if (version !== ANY_VERSION && version !== node.version) return ErrorCode.BadVersion;
    if (node.numChildren > 0) return ErrorCode.NotEmpty;

    this.remove(node, parent);
    txn.byte(TxnType.Delete).span(path);
    return ErrorCode.Ok;
  }

  private setDataOrCheck(request: WriteRequest, caller: Caller, timeMs: number, txn: Writer): ErrorCode {
    const { op, path, version } = request;
    if (path.length < 0) return ErrorCode.BadArguments;
    const node = this.pending.get(path);
    // The path of a znode that exists was checked when it was created.
    if (!node.exists) return isValidPath(path) ? ErrorCode.NoNode : ErrorCode.BadArguments;
    if (!this.permits(caller, op === Op.Check ? Permission.Read : Permission.Write, node, path))
      return ErrorCode.NoAuth;
    const addedBytes = op === Op.Check ? 0 : Math.max(request.data.length, 0) - node.dataLength;
    if (this.hasQuotas && !this.usage.allows(node.path.key(), 0, addedBytes)) return ErrorCode.QuotaExceeded;
    if (version !== ANY_VERSION && version !== node.version) return ErrorCode.BadVersion;

    if (op === Op.Check) {
      txn.byte(TxnType.Check);
    } else if (path.equals(CONFIG)) {
      // Its data decides who votes, so only a reconfig changes it.
      return ErrorCode.BadArguments;
    } else {
      if (this.hasQuotas) this.usage.charge(node.path.key(), 0, addedBytes);
      node.dataLength += addedBytes;
      node.version = nextVersion(node.version);
      node.mtime = timeMs;
      txn.byte(TxnType.SetData).span(path).span(request.data);
    }
    return ErrorCode.Ok;
  }

  private setAcl(request: WriteRequest, caller: Caller, txn: Writer): ErrorCode {
    const { path, version } = request;
    if (!isValidPath(path)) return ErrorCode.BadArguments;
    const acl = this.resolveAcl(request, caller);
    if (acl === null) return ErrorCode.InvalidAcl;
    const node = this.pending.get(path);
    if (!node.exists) return ErrorCode.NoNode;
    if (!this.permits(caller, Permission.Admin, node, path)) return ErrorCode.NoAuth;
    if (version !== ANY_VERSION && version !== node.aversion) return ErrorCode.BadVersion;

    node.acl = acl;
    node.aversion = nextVersion(node.aversion);
    txn.byte(TxnType.SetAcl).span(path).span(acl.encoded);
    return ErrorCode.Ok;
  }

  private checkMode({ op, mode, ttlMs }: WriteRequest): ErrorCode {
    if (mode < 0 || mode > CreateMode.TtlSequential) return ErrorCode.BadArguments;
    if (mode < CreateMode.Ttl) return op === Op.CreateTtl ? ErrorCode.BadArguments : ErrorCode.Ok;
    if (!this.settings.extendedTypesEnabled) return ErrorCode.Unimplemented;
    return op === Op.CreateTtl && ttlMs >= 1 && ttlMs <= MAX_TTL_MS ? ErrorCode.Ok : ErrorCode.BadArguments;
  }

  /** An ACL that some node already has is known to be valid, and is not decoded. */
  private resolveAcl({ acl }: WriteRequest, { identities }: Caller): AclList | null {
    return this.tree.acls.find(acl) ?? identities.resolve(readRequestedAcl(acl), this.settings.extraAclSchemes);
  }

  private withSequence(prefix: Span, sequence: number): Span {
    const out = this.sequentialBytes;
    out.clear();
    const digitsAt = out.copy(prefix.memory, prefix.start, prefix.length).reserve(SEQUENCE_DIGITS);
    for (let digit = SEQUENCE_DIGITS - 1, rest = sequence; digit >= 0; digit--, rest = (rest / 10) | 0) {
      out.memory.bytes[digitsAt + digit] = 0x30 + (rest % 10);
    }
    return this.sequentialPath.set(out.memory, 0, out.length);
  }
}

function hasNoParent(path: Span): boolean {
  const key = path.key();
  return !key.includes('/') || key.includes('\0');
}

/** Each level takes two bytes at least, so a usual path is not even looked at. */
function isTooDeep(path: Span): boolean {
  return path.length > 2 * MAX_DEPTH && path.key().split('/').length > MAX_DEPTH + 1;
}

function isSequential(mode: CreateMode): boolean {
  return (
    mode === CreateMode.PersistentSequential ||
    mode === CreateMode.EphemeralSequential ||
    mode === CreateMode.TtlSequential
  );
}

/** Where the opcode and the mode disagree, ZooKeeper decides differently inside a multi. */
function kindOf({ op, mode, inMulti }: WriteRequest): NodeKind {
  if (op === Op.CreateContainer || (mode === CreateMode.Container && inMulti)) return NodeKind.Container;
  if (op === Op.CreateTtl) return NodeKind.Ttl;
  const ephemeral = mode === CreateMode.Ephemeral || mode === CreateMode.EphemeralSequential;
  return ephemeral ? NodeKind.Ephemeral : NodeKind.Persistent;
}
