import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { childPath, hasCode, TreeCache, type TreeChange } from '@quorate/client';
import { cachedContext, CONFIG_ROOT, contextPath, type ContextState } from '@quorate/sdk';
import { createHash } from 'node:crypto';
import { ApiProblem } from '../http/api-problem';
import { EnsembleLink } from '../platform/ensemble-link';
import { REVISIONS_PATH } from '../platform/private-nodes';
import { ContextName } from './config-input';

/**
 * A context's last recorded revision. It is kept apart from the context, where no outside edit can reach it, and it
 * outlives the context, so that revisions never start over.
 */
export interface Head {
  revision: number;
  /** Of the values. Values with another digest were edited from outside. */
  digest: string;
  /** The ids of the last few revisions, newest first. */
  recentIds: string[];
}

export function headPath(context: string): string {
  return childPath(REVISIONS_PATH, context);
}

export function digestOf(values: ReadonlyMap<string, string>): string {
  const keys = [...values.keys()].sort();
  return createHash('sha256')
    .update(JSON.stringify([keys, keys.map((key) => values.get(key))]))
    .digest('base64');
}

const NO_HEAD: Head = { revision: 0, digest: digestOf(new Map()), recentIds: [] };

/** A context and its head, at one instant. */
export interface ContextView {
  name: string;
  state: ContextState;
  head: Head;
  /** Undefined until the first revision. */
  headVersion: number | undefined;
  hasOutsideEdit: boolean;
  updatedAt: number;
}

/** All config, fed by watches. */
@Injectable()
export class ContextCache implements OnModuleInit, OnModuleDestroy {
  private tree!: TreeCache;
  private readonly views = new Map<string, ContextView>();
  private readonly listeners: ((context: string) => void)[] = [];

  constructor(private readonly link: EnsembleLink) {}

  async onModuleInit(): Promise<void> {
    const options = { atomic: true, onChange: (changes: readonly TreeChange[]) => this.forget(changes) };
    this.tree = await this.link.run(() => TreeCache.open(this.link.client, [CONFIG_ROOT, REVISIONS_PATH], options));
  }

  onModuleDestroy(): void {
    this.tree?.close();
  }

  onChange(listener: (context: string) => void): void {
    this.listeners.push(listener);
  }

  /** Resolves once the cache shows every write acknowledged before now. */
  sync(): Promise<void> {
    return this.tree.sync();
  }

  names(): string[] {
    return [...this.tree.children(CONFIG_ROOT)].filter((name) => ContextName.safeParse(name).success);
  }

  hasHistory(name: string): boolean {
    return this.tree.nodes.has(headPath(name));
  }

  /** The znodes that the API may not read. */
  get denied(): ReadonlySet<string> {
    return this.tree.denied;
  }

  view(name: string): ContextView {
    const view = this.views.get(name) ?? this.read(name);
    if (view.state.nodes.size > 0) this.views.set(name, view);
    return view;
  }

  private read(name: string): ContextView {
    let state: ContextState;
    try {
      state = cachedContext(this.tree, contextPath(name));
    } catch (error) {
      if (!hasCode(error, 'NoAuth')) throw error;
      throw new ApiProblem('forbidden', `The ACL of ${error.path} shuts the platform out. Let it read that znode.`);
    }
    const node = this.tree.nodes.get(headPath(name));
    const head = node ? (JSON.parse(node.data.toString()) as Head) : NO_HEAD;
    let updatedAt = node?.stat.mtime ?? 0;
    for (const { stat } of state.nodes.values()) updatedAt = Math.max(updatedAt, stat.mtime);
    const hasOutsideEdit = digestOf(state.values) !== head.digest;
    return { name, state, head, headVersion: node?.stat.version, hasOutsideEdit, updatedAt };
  }

  private forget(changes: readonly TreeChange[]): void {
    const names = new Set(
      changes.map(({ path }) => {
        const root = path.startsWith(REVISIONS_PATH) ? REVISIONS_PATH : CONFIG_ROOT;
        return path.slice(root.length + 1).split('/', 1)[0];
      }),
    );
    names.delete('');
    for (const name of names) {
      this.views.delete(name);
      for (const listener of this.listeners) listener(name);
    }
  }
}
