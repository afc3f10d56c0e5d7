import { posix } from 'node:path';
import { type Acl, type Change, ERROR, type NodeRead, OPEN_ACL, type Result, type Stat } from '../wire/messages';
import type { WatchEvent } from '../wire/messages';

/** Never changed in place, so that a copy of the map is a copy of the tree. */
interface Node {
  readonly data: string;
  readonly acl: Acl;
  readonly children: readonly string[];
  /** How many children it has ever had. */
  readonly creations: number;
  readonly container: boolean;
  readonly ttlMs: number;
  readonly stat: Omit<Stat, 'cversion' | 'dataLength' | 'numChildren'>;
}

/** The place of a change in the history, and who makes it. */
export interface Moment {
  readonly zxid: number;
  readonly wallMs: number;
  readonly sessionId: bigint;
}

function newNode({ zxid, wallMs, sessionId }: Moment, fields: Partial<Node>): Node {
  const times = { czxid: zxid, mzxid: zxid, pzxid: zxid, ctime: wallMs, mtime: wallMs };
  const stat = { ...times, version: 0, aversion: 0, ephemeralOwner: sessionId };
  return { data: '', acl: OPEN_ACL, children: [], creations: 0, container: false, ttlMs: 0, stat, ...fields };
}

function statOf({ stat, creations, children, data }: Node): Stat {
  return { ...stat, cversion: 2 * creations - children.length, dataLength: data.length, numChildren: children.length };
}

const BEGINNING: Moment = { zxid: 0, wallMs: 0, sessionId: 0n };

/**
 * What ZooKeeper's data tree does when it is given one request at a time. It takes valid paths and ACLs that
 * allow everything, and leaves out what lies under /zookeeper.
 */
export class TreeModel {
  private nodes = new Map([['/', newNode(BEGINNING, { children: ['zookeeper'] })]]);
  private events: WatchEvent[] = [];

  /** What has happened since the last call, in order. */
  takeEvents(): WatchEvent[] {
    return this.events.splice(0);
  }

  stat(path: string): Stat | undefined {
    const node = this.nodes.get(path);
    return node && statOf(node);
  }

  read({ op, path }: NodeRead | { op: 'getAcl'; path: string }): Result {
    const node = this.nodes.get(path);
    if (node === undefined) return { error: ERROR.noNode };
    if (op === 'getChildren') return { error: ERROR.ok, children: node.children.toSorted() };
    const result: Result = { error: ERROR.ok, stat: statOf(node) };
    if (op === 'getData') result.data = node.data;
    if (op === 'getAcl') result.acl = node.acl;
    if (op === 'getChildren2') result.children = node.children.toSorted();
    return result;
  }

  change(change: Change, moment: Moment): Result {
    if (change.op === 'create') return this.create(change, moment);
    const { path } = change;
    const node = this.nodes.get(path);
    if (node === undefined) return { error: ERROR.noNode };
    const { stat } = node;
    const version = change.op === 'setAcl' ? stat.aversion : stat.version;
    if (change.version !== -1 && change.version !== version) return { error: ERROR.badVersion };
    switch (change.op) {
      case 'check':
        return { error: ERROR.ok };
      case 'delete':
        if (node.children.length > 0) return { error: ERROR.notEmpty };
        this.remove(path, moment);
        return { error: ERROR.ok };
      case 'setAcl':
        this.nodes.set(path, { ...node, acl: change.acl, stat: { ...stat, aversion: version + 1 } });
        break;
      case 'setData': {
        const changed = { version: version + 1, mzxid: moment.zxid, mtime: moment.wallMs };
        this.nodes.set(path, { ...node, data: change.data, stat: { ...stat, ...changed } });
        this.events.push({ type: 'dataChanged', path });
      }
    }
    return { error: ERROR.ok, stat: this.stat(path) };
  }

  multi(changes: readonly Change[], moment: Moment): Result {
    const before = { nodes: new Map(this.nodes), events: [...this.events] };
    const steps: Result[] = [];
    for (const change of changes) {
      const result = this.change(change, moment);
      if (result.error !== ERROR.ok) {
        ({ nodes: this.nodes, events: this.events } = before);
        const rest = changes.slice(steps.length + 1).map(() => ({ error: ERROR.rolledBack }));
        return { error: ERROR.ok, steps: [...steps.map(() => ({ error: ERROR.ok })), result, ...rest] };
      }
      steps.push(result);
    }
    return { error: ERROR.ok, steps };
  }

  removeEphemerals(moment: Moment): void {
    for (const [path, { stat }] of this.nodes) if (stat.ephemeralOwner === moment.sessionId) this.remove(path, moment);
  }

  /** Removes a container that has emptied or a TTL node that has run out. Returns false if the node is neither. */
  reap(path: string, moment: Moment): boolean {
    const node = this.nodes.get(path);
    if (node === undefined || node.children.length > 0) return false;
    const due = node.container ? node.creations > 0 : node.ttlMs > 0 && moment.wallMs - node.stat.mtime > node.ttlMs;
    if (due) this.remove(path, moment);
    return due;
  }

  private create(request: Change & { op: 'create' }, moment: Moment): Result {
    const { data, acl, mode, ttlMs = 0 } = request;
    const parentPath = posix.dirname(request.path);
    const parent = this.nodes.get(parentPath);
    if (parent === undefined) return { error: ERROR.noNode };
    const path = request.path + (mode.endsWith('Sequential') ? String(parent.creations).padStart(10, '0') : '');
    if (this.nodes.has(path)) return { error: ERROR.nodeExists };
    if (parent.stat.ephemeralOwner !== 0n) return { error: ERROR.noChildrenForEphemerals };

    const sessionId = mode.startsWith('ephemeral') ? moment.sessionId : 0n;
    this.nodes.set(path, newNode({ ...moment, sessionId }, { data, acl, ttlMs, container: mode === 'container' }));
    this.events.push({ type: 'created', path });
    this.setChildren(parentPath, [...parent.children, posix.basename(path)], 1, moment);
    return request.withStat ? { error: ERROR.ok, path, stat: this.stat(path) } : { error: ERROR.ok, path };
  }

  private remove(path: string, moment: Moment): void {
    const [parentPath, name] = [posix.dirname(path), posix.basename(path)];
    const others = this.nodes.get(parentPath)!.children.filter((child) => child !== name);
    this.nodes.delete(path);
    this.events.push({ type: 'deleted', path });
    this.setChildren(parentPath, others, 0, moment);
  }

  private setChildren(path: string, children: string[], created: number, { zxid }: Moment): void {
    const node = this.nodes.get(path)!;
    this.nodes.set(path, {
      ...node,
      children,
      creations: node.creations + created,
      stat: { ...node.stat, pzxid: zxid },
    });
    this.events.push({ type: 'childrenChanged', path });
  }
}
