import { parentPath, type TreeCache } from '@quorate/client';
import { holdsValue, keyOfPath, newestValue, parseMarker } from '../layout/contexts';
import { PatchedMap } from './patched-map';

type Tree = Pick<TreeCache, 'nodes' | 'children'>;

/** Follows one half of a context, looking only at the keys that a change can affect. */
export class LayerTracker {
  marker = parseMarker(undefined);
  values = new PatchedMap();
  /** Every znode that spells a key, whether or not it holds a value. */
  private readonly pathsByKey = new Map<string, string[]>();
  private emptyKeys = new Set<string>();

  constructor(readonly path: string) {}

  /** Moves to the tree's state. Paths of other contexts are ignored. */
  update(tree: Tree, changedPaths: Iterable<string>): void {
    const affected = new Set<string>();
    const prefix = `${this.path}/`;
    for (const path of changedPaths) {
      if (path === this.path) {
        const marker = parseMarker(tree.nodes.get(path)?.data);
        for (const key of [...this.emptyKeys, ...marker.emptyKeys]) affected.add(key);
        this.emptyKeys = new Set(marker.emptyKeys);
        this.marker = marker;
      } else if (path.startsWith(prefix)) {
        affected.add(this.index(path, tree.nodes.has(path)));
        // An empty znode gives a key or not, depending on whether it has children.
        affected.add(keyOfPath(this.path, parentPath(path)));
      }
    }

    const values = Array.from(affected, (key) => [key, this.valueFor(tree, key)] as const);
    this.values = this.values.with(values.filter(([key, value]) => value !== this.values.get(key)));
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
