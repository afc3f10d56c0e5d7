import {
  ANY_VERSION,
  CreateMode,
  Op,
  OPEN_ACL,
  parentPath,
  Permission,
  Reader,
  REGISTRY_ROOTS,
  Span,
  type SuspectCause,
  SUSPECTS_PATH,
  suspectsPathOf,
  writeAcl,
  Writer,
} from '@quorate/protocol';
import { type Caller, type DataTree, Identities, NO_NODE, NodeKind, type Preparer, type Session } from '@quorate/tree';

const LEADER = new Identities([{ scheme: 'super', id: '' }]);
const READ_ONLY_ACL = OPEN_ACL.map((entry) => ({ ...entry, perms: Permission.Read }));

/** Keeps the marks under {@link SUSPECTS_PATH}, through ordinary writes that the leader makes in a session's name. */
export class SuspectMarks {
  /** By session key. A session that has registered nothing is here too, without any mark. */
  private readonly causes = new Map<number, SuspectCause>();

  constructor(
    tree: DataTree,
    private readonly preparer: Preparer,
    private readonly propose: (op: Op, body: Reader, caller: Caller) => void,
  ) {
    const root = tree.nodes.find(Span.of(SUSPECTS_PATH));
    for (const node of root === NO_NODE ? [] : tree.nodes.subtree(root)) {
      const record = tree.nodes.record(node);
      if (record.kind === NodeKind.Ephemeral)
        this.causes.set(record.lifetime, record.data(new Span()).text() as SuspectCause);
    }
  }

  /** Only a new connection clears this: traffic on the lost one may still be on its way to the leader. */
  onSocketLost(session: Session): void {
    if (this.causes.get(session.key) !== 'socket-lost') this.mark(session, 'socket-lost');
  }

  onSilent(session: Session): void {
    if (!this.causes.has(session.key)) this.mark(session, 'silent');
  }

  onHeard(session: Session): void {
    if (this.causes.get(session.key) === 'silent') this.clear(session.key);
  }

  clear(sessionKey: number): void {
    if (!this.causes.delete(sessionKey)) return;
    for (const path of this.ownedBelow([SUSPECTS_PATH], sessionKey)) {
      this.write(sessionKey, Op.Delete, new Writer().string(path).int(ANY_VERSION));
    }
  }

  /** Its marks go with its other ephemeral nodes. */
  onClosed(sessionKey: number): void {
    this.causes.delete(sessionKey);
  }

  private mark({ key, id }: Session, cause: SuspectCause): void {
    this.causes.set(key, cause);
    for (const parent of new Set(this.ownedBelow(REGISTRY_ROOTS, key).map(parentPath))) {
      const path = `${suspectsPathOf(parent)}/${BigInt.asUintN(64, id).toString(16)}`;
      if (this.preparer.exists(Span.of(path))) {
        this.write(key, Op.SetData, new Writer().string(path).string(cause).int(ANY_VERSION));
      } else {
        this.create(key, path, cause, CreateMode.Ephemeral);
      }
    }
  }

  private create(sessionKey: number, path: string, data: string, mode: CreateMode): void {
    const parent = parentPath(path);
    if (!this.preparer.exists(Span.of(parent))) this.create(sessionKey, parent, '', CreateMode.Container);
    const op = mode === CreateMode.Container ? Op.CreateContainer : Op.Create;
    this.write(sessionKey, op, writeAcl(new Writer().string(path).string(data), READ_ONLY_ACL).int(mode));
  }

  private ownedBelow(roots: readonly string[], sessionKey: number): string[] {
    const paths = new Set(Array.from(this.preparer.ownedBy(sessionKey), (path) => path.text()));
    return [...paths].filter((path) => roots.some((root) => path.startsWith(`${root}/`)));
  }

  private write(sessionKey: number, op: Op, body: Writer): void {
    this.propose(op, Reader.of(body.written()), { sessionKey, identities: LEADER });
  }
}
