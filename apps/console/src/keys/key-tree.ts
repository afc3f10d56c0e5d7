/** One step of a dotted key. It may be a key itself, the parent of other keys, or both. */
export interface KeyNode {
  /** The whole dotted path, such as `db.pool`. */
  path: string;
  /** The last step, such as `pool`. */
  label: string;
  depth: number;
  /** Its place among its parent's children, from 1. */
  position: number;
  siblingCount: number;
  isKey: boolean;
  /** How many keys lie below it, itself aside. */
  keysBelow: number;
  children: KeyNode[];
}

/** Sorts `hosts[2]` before `hosts[10]`. */
export const compareKeys = new Intl.Collator('en', { numeric: true }).compare;

export function buildKeyTree(keys: Iterable<string>): KeyNode[] {
  const roots: KeyNode[] = [];
  const byPath = new Map<string, KeyNode>();
  for (const key of keys) {
    let parent: KeyNode | undefined;
    for (const label of key.split('.')) {
      const path = parent ? `${parent.path}.${label}` : label;
      let node = byPath.get(path);
      if (!node) {
        const depth = parent ? parent.depth + 1 : 0;
        node = { path, label, depth, position: 1, siblingCount: 1, isKey: false, keysBelow: 0, children: [] };
        byPath.set(path, node);
        (parent?.children ?? roots).push(node);
      }
      if (path === key) node.isKey = true;
      else node.keysBelow++;
      parent = node;
    }
  }
  arrange(roots);
  for (const node of byPath.values()) arrange(node.children);
  return roots;
}

function arrange(siblings: KeyNode[]): void {
  siblings.sort((a, b) => compareKeys(a.label, b.label));
  siblings.forEach((node, index) => {
    node.position = index + 1;
    node.siblingCount = siblings.length;
  });
}

/** The nodes in reading order, without those below a collapsed path. */
export function visibleNodes(roots: KeyNode[], collapsed: ReadonlySet<string>): KeyNode[] {
  const nodes: KeyNode[] = [];
  const visit = (node: KeyNode): void => {
    nodes.push(node);
    if (!collapsed.has(node.path)) node.children.forEach(visit);
  };
  roots.forEach(visit);
  return nodes;
}
