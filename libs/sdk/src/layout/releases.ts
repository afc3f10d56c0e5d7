import { type Acl, parentPath, type WriteOp } from '@quorate/client';
import { type ContextMarker, type ContextState, encodeMarker, keyOfPath, keyPath, keyProblem } from './contexts';
import { assertValid } from './names';

/** What it leaves out of the marker stays as it is. */
export interface ReleaseEdit extends Partial<Pick<ContextMarker, 'secretKeys' | 'secretsRevision'>> {
  readonly revision: number;
  readonly releaseId?: string;
  readonly set?: Iterable<readonly [key: string, value: string]>;
  readonly remove?: Iterable<string>;
  /** For the znodes that it creates. */
  readonly acl?: readonly Acl[];
}

/** `before` is null for a key that is added, and `after` for one that is removed. */
export interface KeyChange {
  readonly key: string;
  readonly before: string | null;
  readonly after: string | null;
}

export interface ReleasePlan {
  /** Only what differs from the base, sorted by key. */
  readonly changes: KeyChange[];
  /** For one multi. The first writes the context's marker. Each fails if its znode has changed since the base. */
  readonly ops: WriteOp[];
}

/** The writes that take one half of a context from `base` to the edited state, touching no key that stays the same. */
export function planRelease(base: ContextState, edit: ReleaseEdit): ReleasePlan {
  const changes = changesOf(base, edit);
  const draft = new DraftTree(base);
  for (const { key, after } of changes) if (after !== null) draft.set(key, after);
  for (const { key, after } of changes) if (after === null) draft.remove(key);

  const marker = { ...base.marker, ...edit, releaseId: edit.releaseId ?? null, emptyKeys: draft.emptyKeys() };
  const ops: WriteOp[] = [];
  const deletes: WriteOp[] = [];
  for (const [path, data] of [[base.path, encodeMarker(marker)] as const, ...draft.writes]) {
    const version = base.nodes.get(path)?.stat.version;
    if (data === null) deletes.push({ type: 'delete', path, version });
    else if (version === undefined) ops.push({ type: 'create', path, data, acl: edit.acl });
    else ops.push({ type: 'setData', path, data, version });
  }
  deletes.sort((first, second) => second.path.length - first.path.length);
  return { changes, ops: [...ops, ...deletes] };
}

function changesOf(base: ContextState, { set = [], remove = [] }: ReleaseEdit): KeyChange[] {
  const wanted = new Map<string, string | null>(set);
  for (const key of remove) {
    assertValid('key', key, typeof wanted.get(key) === 'string' ? 'it is both set and removed' : null);
    wanted.set(key, null);
  }
  const changes: KeyChange[] = [];
  for (const [key, after] of wanted) {
    assertValid('key', key, keyProblem(key));
    const before = base.values.get(key) ?? null;
    if (before !== after) changes.push({ key, before, after });
  }
  return changes.sort((first, second) => (first.key < second.key ? -1 : 1));
}

/** The context's znodes as the release will leave them. */
class DraftTree {
  /** New data by path, parents before their new children. Null deletes. */
  readonly writes = new Map<string, string | null>();
  private readonly childCounts = new Map<string, number>();
  /** The value of each znode that gives a key. */
  private readonly held = new Map<string, string>();

  constructor(private readonly base: ContextState) {
    for (const path of base.nodes.keys()) this.countChild(path, 1);
    for (const [key, paths] of base.holders) for (const path of paths) this.held.set(path, base.values.get(key) ?? '');
  }

  set(key: string, value: string): void {
    for (const path of this.base.holders.get(key) ?? [keyPath(this.base.path, key)]) {
      this.make(path);
      this.writes.set(path, value);
      this.held.set(path, value);
    }
  }

  remove(key: string): void {
    for (const path of this.base.holders.get(key) ?? []) {
      this.held.delete(path);
      this.writes.set(path, '');
      this.prune(path);
    }
  }

  emptyKeys(): string[] {
    const paths = [...this.held].filter(([path, value]) => value === '' && this.childCounts.get(path));
    return paths.map(([path]) => keyOfPath(this.base.path, path));
  }

  private make(path: string): void {
    if (path === this.base.path || this.base.nodes.has(path) || this.writes.has(path)) return;
    this.make(parentPath(path));
    this.writes.set(path, '');
    this.countChild(path, 1);
  }

  /** An empty znode that is left without children would read as a key with the value "". */
  private prune(path: string): void {
    if (path === this.base.path || this.held.has(path) || this.childCounts.get(path)) return;
    this.writes.set(path, null);
    this.countChild(path, -1);
    this.prune(parentPath(path));
  }

  private countChild(path: string, change: number): void {
    const parent = parentPath(path);
    this.childCounts.set(parent, (this.childCounts.get(parent) ?? 0) + change);
  }
}
