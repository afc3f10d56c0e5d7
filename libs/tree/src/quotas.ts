import { parentPath, Span } from '@quorate/protocol';
import type { DataTree } from './data-tree';
import { NO_NODE, type NodeId } from './node-table';

const QUOTA_ROOT = Span.of('/zookeeper/quota/');
/** A quota on the root has no effect in ZooKeeper, and one on /zookeeper would count its own figures. */
const QUOTA_NODE = /^\/zookeeper\/quota(?!\/zookeeper\/)(\/.+)\/zookeeper_(limits|stats)$/s;

/** Infinity where there is no limit. */
export interface Limits {
  readonly softCount: number;
  readonly softBytes: number;
  readonly hardCount: number;
  readonly hardBytes: number;
}

/** The limits on a subtree, and its use: the nodes in it, the top one included, and the bytes of their data. */
export class Quota {
  count = 0;
  bytes = 0;
  limits: Limits | null = null;
  statsNode = NO_NODE;

  /** The path is a {@link Span.key}. */
  constructor(readonly key: string) {}

  get path(): string {
    return Buffer.from(this.key, 'latin1').toString();
  }
}

function parseLimits(text: string): Limits {
  const limit = (name: string): number =>
    Number(new RegExp(`(?:^|[,;])\\s*${name}=(\\d+)`).exec(text)?.[1] ?? Infinity);
  return {
    softCount: limit('count'),
    softBytes: limit('bytes'),
    hardCount: limit('countHardLimit'),
    hardBytes: limit('byteHardLimit'),
  };
}

/**
 * The quotas that znodes below /zookeeper/quota declare. All of it follows from the tree, so members agree on it
 * whether they applied the history or loaded a snapshot.
 */
export class Quotas {
  /** Without a quota, this is all that a change pays. */
  any = false;
  readonly byPath = new Map<string, Quota>();
  private readonly scratch = new Span();

  constructor(private readonly tree: DataTree) {}

  /** Whether a new node counts towards a quota, or may declare one. */
  concern(path: Span): boolean {
    return this.any || isBelowQuotaRoot(path);
  }

  /** The quotas whose subtrees hold this path, the nearest first. */
  above(key: string): Quota[] {
    const found: Quota[] = [];
    for (; key.length > 1; key = parentPath(key)) {
      const quota = this.byPath.get(key);
      if (quota !== undefined) found.push(quota);
    }
    return found;
  }

  /** Call once the change is made, with NO_NODE for a node that has gone. */
  changed(key: string, node: NodeId, countDelta: number, bytesDelta: number): void {
    const declared = this.declare(key, node);
    if (declared !== null) return this.publish(declared);
    if (countDelta === 0 && bytesDelta === 0) return;
    for (const quota of this.above(key)) {
      quota.count += countDelta;
      quota.bytes += bytesDelta;
      this.publish(quota);
    }
  }

  /** Finds the quotas of a tree that was filled without {@link changed}. It changes no node. */
  load(): void {
    const { nodes } = this.tree;
    const root = nodes.find(Span.of('/zookeeper/quota'));
    if (root === NO_NODE) return;
    for (const node of nodes.subtree(root)) this.declare(nodes.record(node).path(this.scratch).key(), node);
  }

  /** Writes the use into the quota's znode. As in ZooKeeper, that is no version and no event. */
  publish({ statsNode, count, bytes }: Quota): void {
    if (statsNode !== NO_NODE) this.tree.replaceData(statsNode, Span.of(`count=${count},bytes=${bytes}`));
  }

  private declare(key: string, node: NodeId): Quota | null {
    const match = QUOTA_NODE.exec(key);
    if (match === null) return null;
    const [, top, kind] = match;
    const quota = this.byPath.get(top) ?? this.measure(top);
    if (kind === 'stats') quota.statsNode = node;
    else quota.limits = node === NO_NODE ? null : parseLimits(this.tree.nodes.record(node).data(this.scratch).key());
    if (quota.limits === null && quota.statsNode === NO_NODE) this.byPath.delete(top);
    else this.byPath.set(top, quota);
    this.any = this.byPath.size > 0;
    return quota;
  }

  private measure(key: string): Quota {
    const { nodes } = this.tree;
    const quota = new Quota(key);
    const top = nodes.find(Span.of(Buffer.from(key, 'latin1')));
    for (const node of top === NO_NODE ? [] : nodes.subtree(top)) {
      quota.count++;
      quota.bytes += nodes.record(node).dataLength;
    }
    return quota;
  }
}

function isBelowQuotaRoot(path: Span): boolean {
  return path.length > QUOTA_ROOT.length && QUOTA_ROOT.matches(path.memory, path.start);
}
