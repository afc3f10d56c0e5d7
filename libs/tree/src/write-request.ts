import { type Acl, CreateMode, DecodeError, Op, readAclSpan, Reader, Span } from '@quorate/protocol';

function isCreate(op: Op): boolean {
  return op === Op.Create || op === Op.Create2 || op === Op.CreateContainer || op === Op.CreateTtl;
}

/** Whether a request goes through the leader and the log. */
export function isWrite(op: Op): boolean {
  switch (op) {
    case Op.SetData:
    case Op.Delete:
    case Op.Multi:
    case Op.SetAcl:
    case Op.Sync:
    case Op.Reconfig:
    case Op.CloseSession:
      return true;
    default:
      return isCreate(op);
  }
}

/** Some clients send null for an empty id. ZooKeeper takes that only for a scheme that does not look at the id. */
export function readRequestedAcl(encoded: Span): Acl[] {
  return Reader.of(encoded.subarray()).list((from) => {
    const [perms, scheme, id] = [from.int(), from.string(), from.nullableString()];
    if (id === null && ['world', 'digest', 'ip'].includes(scheme)) throw new DecodeError('an ACL has a null id');
    return { perms, scheme, id: id ?? '' };
  });
}

/** One change to a znode, decoded in place. A single instance serves every request. */
export class WriteRequest {
  op = Op.Check;
  inMulti = false;
  readonly path = new Span();
  readonly data = new Span();
  /** The ACL, still encoded. */
  readonly acl = new Span();
  version = 0;
  mode = CreateMode.Persistent;
  ttlMs = 0;

  decode(op: Op, from: Reader, inMulti: boolean): this {
    this.op = op;
    this.inMulti = inMulti;
    from.span(this.path);
    if (this.path.length < 0 && (inMulti || op === Op.Delete)) throw new DecodeError('the path is null');
    if (isCreate(op)) return this.decodeCreate(from);
    if (op === Op.SetData) from.span(this.data);
    else if (op === Op.SetAcl && !inMulti) readAclSpan(from, this.acl);
    else if (op !== Op.Delete && op !== Op.Check) throw new DecodeError(`a multi cannot hold the opcode ${op}`);
    this.version = from.int();
    return this;
  }

  private decodeCreate(from: Reader): this {
    from.span(this.data);
    readAclSpan(from, this.acl);
    this.mode = from.int();
    if (this.op === Op.CreateTtl) {
      this.ttlMs = from.long();
      if (this.inMulti && this.mode >= 0 && this.mode < CreateMode.Ttl) this.op = Op.Create;
    } else if (this.inMulti && (this.mode < 0 || this.mode >= CreateMode.Ttl)) {
      throw new DecodeError(`the opcode ${this.op} cannot create a node of mode ${this.mode}`);
    }
    return this;
  }
}
