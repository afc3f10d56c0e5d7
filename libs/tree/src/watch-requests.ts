import {
  AddWatchMode,
  DecodeError,
  ErrorCode,
  EventType,
  Permission,
  type Reader,
  Span,
  StatAt,
  WatcherType,
} from '@quorate/protocol';
import type { DataTree } from './data-tree';
import type { StatField } from './node-record';
import { NO_NODE } from './node-table';
import { type Watcher, type Watches, WatchKind, writeEvent } from './watches';

const KINDS_OF_TYPE: Partial<Record<number, WatchKind[]>> = {
  [WatcherType.Children]: [WatchKind.Children],
  [WatcherType.Data]: [WatchKind.Data],
  [WatcherType.Any]: [WatchKind.Data, WatchKind.Children, WatchKind.Persistent, WatchKind.Recursive],
  [WatcherType.Persistent]: [WatchKind.Persistent],
  [WatcherType.Recursive]: [WatchKind.Recursive],
};

/** The zxid of an event that is inferred from the tree, rather than seen as it happens. */
const UNKNOWN_ZXID = -1;

const path = new Span();

export function addWatch(watches: Watches, watcher: Watcher, body: Reader): ErrorCode {
  const key = body.span(path).key();
  const mode = body.int();
  if (mode !== AddWatchMode.Persistent && mode !== AddWatchMode.Recursive) throw new DecodeError('unknown watch mode');
  const kind = mode === AddWatchMode.Recursive ? WatchKind.Recursive : WatchKind.Persistent;
  return watches.add(watcher, kind, key) ? ErrorCode.Ok : ErrorCode.QuotaExceeded;
}

export function checkWatches(watches: Watches, watcher: Watcher, body: Reader, remove: boolean): ErrorCode {
  const key = body.span(path).key();
  const kinds = KINDS_OF_TYPE[body.int()]?.filter((kind) => watches.has(watcher, kind, key));
  if (kinds === undefined) throw new DecodeError('unknown watcher type');
  if (remove) for (const kind of kinds) watches.remove(watcher, kind, key);
  return kinds.length > 0 ? ErrorCode.Ok : ErrorCode.NoWatcher;
}

/** Sets a reconnected client's watches again, and fires the one-shot ones whose change it has missed. */
export function restoreWatches(tree: DataTree, watches: Watches, watcher: Watcher, body: Reader, all: boolean): void {
  const seenZxid = body.long();
  const forEachPath = (handle: () => void): void => {
    const count = body.int();
    if (count === -1) throw new DecodeError('a list of watches is null');
    for (let index = 0; index < count; index++) {
      if (body.span(path).length < 0) throw new DecodeError('the path is null');
      handle();
    }
  };
  const restore = (
    kind: WatchKind,
    ifMissing: EventType | null,
    ifChanged: EventType,
    since: StatField | null,
  ): void => {
    const node = tree.nodes.find(path);
    const record = node === NO_NODE ? null : tree.nodes.record(node);
    const missed = record === null ? ifMissing : since === null || record.longStat(since) > seenZxid ? ifChanged : null;
    if (missed === null) watches.add(watcher, kind, path.key(), true);
    else if (record === null || tree.policy.permits(watcher.identities, Permission.Read, tree.aclOf(record), path)) {
      watcher.newEvents++;
      writeEvent(watcher.output(), missed, path, UNKNOWN_ZXID);
    }
  };

  forEachPath(() => restore(WatchKind.Data, EventType.NodeDeleted, EventType.NodeDataChanged, StatAt.Mzxid));
  forEachPath(() => restore(WatchKind.Data, null, EventType.NodeCreated, null));
  forEachPath(() => restore(WatchKind.Children, EventType.NodeDeleted, EventType.NodeChildrenChanged, StatAt.Pzxid));
  if (!all) return;
  forEachPath(() => watches.add(watcher, WatchKind.Persistent, path.key(), true));
  forEachPath(() => watches.add(watcher, WatchKind.Recursive, path.key(), true));
}
