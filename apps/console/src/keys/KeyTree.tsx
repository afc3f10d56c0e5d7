import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import {
  useEffect,
  useEffectEvent,
  useId,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type ReactElement,
} from 'react';
import type { Published } from '../api/config-api';
import { CardFoot } from '../ui/Page';
import type { Edits } from './draft';
import { buildKeyTree, visibleNodes, type KeyNode } from './key-tree';
import { KeyRow, ROW_HEIGHT, RowFrame, type KeyActions } from './KeyRow';

interface KeyTreeProps {
  keys: string[];
  /** The search that chose the keys. A new one opens every group, so that no match is hidden. */
  search: string;
  /** The key that was saved last. Each new object brings it into view. */
  saved?: { key: string };
  published: Published;
  edits: Edits;
  /** Without them, the keys are only shown. */
  actions?: KeyActions;
  onOpenKey: (key: string) => void;
}

const NONE: ReadonlySet<string> = new Set();
const PAGE_ROWS = 10;

/** Draws only the rows in view, so its cost does not grow with the number of keys. */
export function KeyTree({ keys, search, saved, published, edits, actions, onOpenKey }: KeyTreeProps): ReactElement {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [folding, setFolding] = useState({ search, paths: NONE });
  const [activePath, setActivePath] = useState<string>();
  const collapsed = folding.search === search ? folding.paths : NONE;
  const roots = useMemo(() => buildKeyTree(keys), [keys]);
  const nodes = useMemo(() => visibleNodes(roots, collapsed), [roots, collapsed]);
  const active = useMemo(
    () =>
      Math.max(
        0,
        nodes.findIndex(({ path }) => path === activePath),
      ),
    [nodes, activePath],
  );

  // eslint-disable-next-line react-hooks/incompatible-library -- the build does not use React's compiler
  const virtualizer = useVirtualizer({
    count: nodes.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    // A screen reader needs the active row even when it is out of view.
    rangeExtractor: (range) => [...new Set([...defaultRangeExtractor(range), active])].sort((a, b) => a - b),
  });

  function toggle({ path }: KeyNode): void {
    const paths = new Set(collapsed);
    if (!paths.delete(path)) paths.add(path);
    setFolding({ search, paths });
  }

  function moveTo(wanted: number): void {
    setActivePath(nodes[Math.min(Math.max(wanted, 0), nodes.length - 1)].path);
  }

  const reveal = useEffectEvent((key: string) => {
    const paths = new Set([...collapsed].filter((path) => !key.startsWith(`${path}.`)));
    if (paths.size < collapsed.size) setFolding({ search, paths });
    setActivePath(key);
  });
  useEffect(() => saved && reveal(saved.key), [saved]);

  const scrollToActive = useEffectEvent(() => virtualizer.scrollToIndex(active));
  useEffect(() => scrollToActive(), [activePath, search]);

  const open = (node: KeyNode): void => (node.isKey ? onOpenKey(node.path) : toggle(node));

  function onKeyDown(event: KeyboardEvent): void {
    const node = nodes[active];
    const isGroup = node.children.length > 0;
    const isOpen = isGroup && !collapsed.has(node.path);
    const parent = (): number => nodes.findLastIndex(({ depth }, index) => index < active && depth < node.depth);
    const commands: Record<string, (() => unknown) | undefined> = {
      ArrowDown: () => moveTo(active + 1),
      ArrowUp: () => moveTo(active - 1),
      PageDown: () => moveTo(active + PAGE_ROWS),
      PageUp: () => moveTo(active - PAGE_ROWS),
      Home: () => moveTo(0),
      End: () => moveTo(nodes.length),
      ArrowRight: () => (isOpen ? moveTo(active + 1) : isGroup && toggle(node)),
      ArrowLeft: () => (isOpen ? toggle(node) : node.depth > 0 && moveTo(parent())),
      Enter: () => open(node),
      Delete: () => node.isKey && actions?.onRemove(node.path),
      a: () => actions?.onAddBelow(node.path),
      u: () => actions?.onUndo(node.path),
    };
    const command = commands[event.key];
    if (!command || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    command();
  }

  return (
    <>
      <RowFrame
        ref={scroller}
        role="tree"
        aria-label="Keys"
        aria-describedby={`${id}-help`}
        aria-activedescendant={`${id}-${active}`}
        tabIndex={0}
        onKeyDown={onKeyDown}
      >
        <div style={{ position: 'relative', height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const node = nodes[index];
            return (
              <KeyRow
                key={node.path}
                id={`${id}-${index}`}
                top={start}
                node={node}
                published={published.values.get(node.path)}
                isSecret={published.secretKeys.has(node.path)}
                edit={edits.get(node.path)}
                isActive={index === active}
                isCollapsed={collapsed.has(node.path)}
                onSelect={() => {
                  setActivePath(node.path);
                  scroller.current?.focus();
                }}
                onOpen={() => open(node)}
                onToggle={() => toggle(node)}
                actions={actions}
              />
            );
          })}
        </div>
      </RowFrame>
      <CardFoot id={`${id}-help`}>
        Arrows move ·{' '}
        {actions ? 'Enter edits · Delete removes · A adds below · U undoes' : 'Enter shows the whole value'}
      </CardFoot>
    </>
  );
}
