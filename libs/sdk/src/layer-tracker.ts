import { parentPath, type TreeCache } from '@quorate/client';
import { contextPath, holdsValue, keyOfPath, newestValue, parseMarker } from './layout/contexts';

/** One context's own keys at one instant. It never changes. */
export interface ConfigLayer {
  readonly context: string;
  readonly revision: number;
  readonly values: ReadonlyMap<string, string>;
}

type Tree = Pick<TreeCache, 'nodes' | 'children'>;

/** Follows one context, looking only at the keys that a change can affect. */
export class LayerTracker {
  readonly path: string;
  layer: ConfigLayer;
  /** Every znode that spells a key, whether or not it holds a value. */
  private readonly pathsByKey = new Map<string, string[]>();
  private emptyKeys = new Set<string>();

  constructor(context: string) {
    this.path = contextPath(context);
    this.layer = { context, revision: 0, values: new Map() };
  }

  /** Moves to the tree's state, and returns the keys whose values differ. Paths of other contexts are ignored. */
  update(tree: Tree, changedPaths: Iterable<string>): string[] {
    const affected = new Set<string>();
    const prefix = `${this.path}/`;
    let { revision } = this.layer;
    for (const path of changedPaths) {
      if (path === this.path) {
        const marker = parseMarker(tree.nodes.get(path)?.data);
        for (const key of [...this.emptyKeys, ...marker.emptyKeys]) affected.add(key);
        this.emptyKeys = new Set(marker.emptyKeys);
        revision = marker.revision;
      } else if (path.startsWith(prefix)) {
        affected.add(this.index(path, tree.nodes.has(path)));
        // An empty znode gives a key or not, depending on whether it has children.
        affected.add(keyOfPath(this.path, parentPath(path)));
      }
    }

    const before = this.layer.values;
    const differing: string[] = [];
    let values: Map<string, string> | undefined;
    for (const key of affected) {
      const value = this.valueFor(tree, key);
      if (value === before.get(key)) continue;
      differing.push(key);
      values ??= new Map(before);
      if (value === undefined) values.delete(key);
      else values.set(key, value);
    }
    this.layer = { context: this.layer.context, revision, values: values ?? before };
    return differing;
  }

  private index(path: string, exists: boolean): string {
    const key = keyOfPath(this.path, path);
    const paths = this.pathsByKey.get(key)?.filter((other) => other !== path) ?? [];
    if (exists) paths.push(path);
    if (paths.length === 0) this.pathsByKey.delete(key);
    else this.pathsByKey.set(key, paths);
    return key;
  }

  private valueFor(tree: Tree, key: string): string | undefined {
    const holders = (this.pathsByKey.get(key) ?? []).filter((path) => {
      const node = tree.nodes.get(path);
      return node !== undefined && holdsValue(node, tree.children(path).size > 0, this.emptyKeys.has(key));
    });
    return newestValue(holders, tree.nodes);
  }
}
