import { ERROR, type Read, type Result, type WatchEvent } from '../wire/messages';
import type { TreeModel } from './tree-model';

type Kind = 'data' | 'children' | 'persistent' | 'recursive';

/** What each type in a `removeWatches` request names. */
const REMOVED: Record<number, Kind[]> = {
  1: ['children'],
  2: ['data'],
  3: ['data', 'children', 'persistent', 'recursive'],
  4: ['persistent'],
  5: ['recursive'],
};

/** What one connection should be told: the answers to its reads, and the events of the watches that they set. */
export class ConnectionModel {
  private readonly watches: Record<Kind, Set<string>> = {
    data: new Set(),
    children: new Set(),
    persistent: new Set(),
    recursive: new Set(),
  };

  constructor(private readonly tree: TreeModel) {}

  /** Whether the connection hears of this event. That uses up its one-shot watches. */
  hears({ type, path }: WatchEvent): boolean {
    const { data, children, persistent, recursive } = this.watches;
    const ofNode = type !== 'childrenChanged';
    const byData = ofNode && data.delete(path);
    const byChildren = (type === 'childrenChanged' || type === 'deleted') && children.delete(path);
    if (byData || byChildren || persistent.has(path)) return true;
    return ofNode && [...recursive].some((root) => root === '/' || root === path || path.startsWith(`${root}/`));
  }

  /** The events that must come just before the reply are added to `missed`. */
  read(request: Read, missed: WatchEvent[]): Result {
    const { tree, watches } = this;
    switch (request.op) {
      case 'ping':
        return { error: ERROR.ok };
      case 'getAcl':
        return tree.read(request);
      case 'multiRead':
        return { error: ERROR.ok, steps: request.steps.map((step) => tree.read(step)) };
      case 'addWatch':
        watches[request.recursive ? 'recursive' : 'persistent'].add(request.path);
        return { error: ERROR.ok };
      case 'removeWatches': {
        const removed = REMOVED[request.type].filter((kind) => watches[kind].delete(request.path));
        return { error: removed.length > 0 ? ERROR.ok : ERROR.noWatcher };
      }
      case 'setWatches':
        this.restore(request, missed);
        return { error: ERROR.ok };
      default: {
        const result = tree.read(request);
        const kind = request.op.startsWith('getChildren') ? 'children' : 'data';
        if (request.watch && (result.error === ERROR.ok || request.op === 'exists')) watches[kind].add(request.path);
        return result;
      }
    }
  }

  private restore({ seenZxid, paths }: Read & { op: 'setWatches' }, missed: WatchEvent[]): void {
    const { tree, watches } = this;
    const restore = (kind: 'data' | 'children', path: string): void => {
      const stat = tree.stat(path);
      if (stat === undefined) missed.push({ type: 'deleted', path });
      else if (stat[kind === 'data' ? 'mzxid' : 'pzxid'] > seenZxid) missed.push({ type: `${kind}Changed`, path });
      else watches[kind].add(path);
    };
    for (const path of paths.data) restore('data', path);
    for (const path of paths.exist) {
      if (tree.stat(path) === undefined) watches.data.add(path);
      else missed.push({ type: 'created', path });
    }
    for (const path of paths.children) restore('children', path);
    for (const path of paths.persistent) watches.persistent.add(path);
    for (const path of paths.recursive) watches.recursive.add(path);
  }
}
