import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { childPath, hasCode, TreeCache, type NodeData, type TreeChange } from '@quorate/client';
import {
  cachedStoredContext,
  CANARIES_ROOT,
  CANARY_SECRETS_ROOT,
  canaryState,
  CONFIG_ROOT,
  SECRETS_ROOT,
  SHARED_APP,
  type CanaryState,
  type ConfigLayer,
  type StoredContext,
} from '@quorate/sdk';
import { ApiProblem } from '../http/api-problem';
import { EnsembleLink } from '../platform/ensemble-link';
import { isWithin, REVISIONS_PATH, SCHEMAS_PATH } from '../platform/private-nodes';
import { Vault } from '../platform/vault';
import { ContextName } from './config-input';

/** Each child of these is named after a context. */
const ROOTS = [CONFIG_ROOT, SECRETS_ROOT, CANARIES_ROOT, CANARY_SECRETS_ROOT, REVISIONS_PATH, SCHEMAS_PATH];

/**
 * A context's last recorded revision. It is kept apart from the context, where no outside edit can reach it, and it
 * outlives the context, so that revisions never start over. Every change of the context or its canary rewrites it.
 */
export interface Head {
  revision: number;
  /** Of the values. Values with another digest were edited from outside. */
  digest: string;
  /** When it was made, in milliseconds since 1970. */
  time: number;
  /** The commits that last rewrote it, newest first. */
  recentIds: string[];
  protected: boolean;
  /** Its znode stays, empty, so that its listeners' revisions never go back. */
  deleted: boolean;
}

export const NO_VERSION = -1;

export function headPath(context: string): string {
  return childPath(REVISIONS_PATH, context);
}

/** A context, its head and its canary, at one instant. It holds secret values in the clear. */
export interface ContextView {
  name: string;
  stored: StoredContext;
  head: Head;
  /** {@link NO_VERSION} until the first revision. */
  headVersion: number;
  canary: CanaryState | null;
  exists: boolean;
  hasOutsideEdit: boolean;
  updatedAt: number;
}

/** All config, fed by watches. */
@Injectable()
export class ContextCache implements OnModuleInit, OnModuleDestroy {
  private tree!: TreeCache;
  private readonly views = new Map<string, ContextView>();
  private readonly listeners: ((context: string) => void)[] = [];

  constructor(
    private readonly link: EnsembleLink,
    private readonly vault: Vault,
  ) {}

  async onModuleInit(): Promise<void> {
    const options = { atomic: true, onChange: (changes: readonly TreeChange[]) => this.forget(changes) };
    this.tree = await this.link.run(() => TreeCache.open(this.link.client, ROOTS, options));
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

  /** Deleted contexts are among them. */
  names(): string[] {
    const names = new Set([CONFIG_ROOT, REVISIONS_PATH].flatMap((root) => [...this.tree.children(root)]));
    return [...names].filter((name) => ContextName.safeParse(name).success);
  }

  /** Every context but those that an ACL hides from the API. */
  readable(): ContextView[] {
    const hidden = new Set(Array.from(this.denied, contextAt));
    return this.names()
      .filter((name) => !hidden.has(name))
      .map((name) => this.view(name));
  }

  hasHistory(name: string): boolean {
    return this.tree.nodes.has(headPath(name));
  }

  /** The znodes that the API may not read. */
  get denied(): ReadonlySet<string> {
    return this.tree.denied;
  }

  /** The znode of each app's schema. */
  schemas(): Map<string, NodeData> {
    const { tree } = this;
    return new Map(Array.from(tree.children(SCHEMAS_PATH), (app) => [app, tree.nodes.get(`${SCHEMAS_PATH}/${app}`)!]));
  }

  view(name: string): ContextView {
    const view = this.views.get(name) ?? this.read(name);
    if (view.stored.plain.nodes.size > 0) this.views.set(name, view);
    return view;
  }

  digestOf({ values, secretKeys }: Pick<ConfigLayer, 'values' | 'secretKeys'>): string {
    const keys = [...values.keys()].sort();
    return this.vault.digest(JSON.stringify([keys, keys.map((key) => values.get(key)), [...secretKeys].sort()]));
  }

  private read(name: string): ContextView {
    let stored: StoredContext;
    try {
      stored = cachedStoredContext(this.tree, name);
    } catch (error) {
      if (!hasCode(error, 'NoAuth')) throw error;
      throw new ApiProblem('forbidden', `The ACL of ${error.path} shuts the platform out. Let it read that znode.`);
    }
    const node = this.tree.nodes.get(headPath(name));
    const head = node ? (JSON.parse(node.data.toString()) as Head) : this.noHead();
    let updatedAt = head.time;
    for (const { stat } of stored.plain.nodes.values()) updatedAt = Math.max(updatedAt, stat.mtime);
    // The shared context's znode is there from the start, and counts only once it has been used.
    const isUnused = name === SHARED_APP && head.revision === 0;
    return {
      ...{ name, stored, head, updatedAt },
      headVersion: node?.stat.version ?? NO_VERSION,
      canary: canaryState(name, this.tree.nodes),
      exists: stored.values.size > 0 || (stored.plain.nodes.size > 0 && !head.deleted && !isUnused),
      hasOutsideEdit: this.digestOf(stored) !== head.digest,
    };
  }

  private noHead(): Head {
    const digest = this.digestOf({ values: new Map(), secretKeys: new Set() });
    return { revision: 0, digest, time: 0, recentIds: [], protected: false, deleted: false };
  }

  private forget(changes: readonly TreeChange[]): void {
    const names = new Set(changes.map(({ path }) => contextAt(path)));
    names.delete('');
    for (const name of names) {
      this.views.delete(name);
      for (const listener of this.listeners) listener(name);
    }
  }
}

function contextAt(path: string): string {
  const root = ROOTS.find((candidate) => isWithin(path, candidate))!;
  return path.slice(root.length + 1).split('/', 1)[0];
}

export function existing(view: ContextView): ContextView {
  if (view.exists) return view;
  const { name, head } = view;
  const cure =
    head.revision > 1
      ? `It was deleted; to undo that, restore its revision ${head.revision - 1}.`
      : 'A release with baseRevision 0 creates it.';
  throw new ApiProblem('not-found', `There is no context ${name}. ${cure}`);
}
