import { type ConfigLayer, keysOf } from './layers';

export interface ConfigTree {
  [name: string]: ConfigValue;
}
type ConfigValue = string | ConfigValue[] | ConfigTree;

interface Branch {
  value?: string;
  /** By the step that leads to each: `.name` or `[0]`. */
  readonly children: Map<string, Branch>;
}

const STEP = /(?=\.|\[\d+\])/;
const FROM_INDEX = /\[\d+\].*/s;
/** Steps past this many stay in one name, so that no key can exhaust the stack. */
const MAX_STEPS = 64;

/**
 * The effective values as maps and lists of text, which is what a schema sees. As in Spring's binder, a list comes
 * whole from the highest layer that starts it. With both `a.b` and `a.b.c`, `a` has the members `b` and `b.c`.
 */
export function nestLayers(layers: readonly ConfigLayer[]): ConfigTree {
  const root: Branch = { children: new Map() };
  const taken = new Set<string>();
  const startedLists = new Set<string>();
  for (const layer of layers) {
    const visible = [...keysOf(layer)].filter((key) => !taken.has(key) && !startedLists.has(listOf(key)));
    for (const key of visible) {
      taken.add(key);
      if (key === listOf(key) || key.startsWith(`${listOf(key)}[0]`)) startedLists.add(listOf(key));
      const value = layer.values.get(key);
      if (value !== undefined) branchAt(root, key).value = value;
    }
  }
  return treeOf(root);
}

function listOf(key: string): string {
  return key.replace(FROM_INDEX, '');
}

function branchAt(root: Branch, key: string): Branch {
  const steps = `.${key}`.split(STEP);
  if (steps.length > MAX_STEPS) steps.push(steps.splice(MAX_STEPS).join(''));
  return steps.reduce((parent, step) => {
    const child = parent.children.get(step) ?? { children: new Map<string, Branch>() };
    parent.children.set(step, child);
    return child;
  }, root);
}

function valueOf(branch: Branch): ConfigValue {
  if (branch.value !== undefined) return branch.value;
  const children = [...branch.children];
  const isItem = ([step, { value, children }]: [string, Branch]): boolean =>
    /^\[\d+\]$/.test(step) && (value === undefined || children.size === 0);
  if (!children.every(isItem)) return treeOf(branch);
  const indexOf = ([step]: [string, Branch]): number => Number(step.slice(1, -1));
  return children.sort((first, second) => indexOf(first) - indexOf(second)).map(([, item]) => valueOf(item));
}

function treeOf({ children }: Branch): ConfigTree {
  const members = (name: string, branch: Branch): [string, ConfigValue][] => {
    const displaced = branch.value === undefined ? [] : [...branch.children];
    return [[name, valueOf(branch)], ...displaced.flatMap(([step, child]) => members(name + step, child))];
  };
  return Object.fromEntries([...children].flatMap(([step, child]) => members(step.replace(/^\./, ''), child)));
}
