import type { TreeCache } from '@quorate/client';
import { type Canary, canaryPaths, canaryState } from '../layout/canaries';
import { contextPath } from '../layout/contexts';
import type { ConfigLayer } from '../layout/layers';
import { SECRETS_ROOT } from '../layout/names';
import { LayerTracker } from './layer-tracker';

/** A context as it is published. */
export interface Published {
  readonly stable: ConfigLayer;
  readonly canary: Canary | null;
}

/** Whether a process does not ask for a context's secrets, takes them if it may, or must be able to read them. */
export type SecretAccess = 'none' | 'optional' | 'required';

const isWithin = (path: string, root: string): boolean => path === root || path.startsWith(`${root}/`);

/** Follows one context's plain keys, secrets and canary. */
export class ContextFollower {
  /** The subtrees that it reads. */
  readonly roots: string[];
  published: Published;
  /** Whether the plain znodes tell of secrets that it should have and has not. A denied client gets no events. */
  lacksSecrets = false;
  private readonly plain: LayerTracker;
  private readonly secret: LayerTracker;
  private readonly secretRoots: string[];

  constructor(
    private readonly context: string,
    private readonly access: SecretAccess,
  ) {
    this.plain = new LayerTracker(contextPath(context));
    this.secret = new LayerTracker(contextPath(context, SECRETS_ROOT));
    const [canaryPath, canarySecretsPath] = canaryPaths(context);
    this.secretRoots = access === 'none' ? [] : [this.secret.path, canarySecretsPath];
    this.roots = [this.plain.path, canaryPath, ...this.secretRoots];
    this.published = { stable: this.layer(false), canary: null };
  }

  /** Whether it can do without this znode. */
  canSpare(path: string): boolean {
    return this.access === 'optional' && this.secretRoots.some((root) => isWithin(path, root));
  }

  update(cache: TreeCache, changed: readonly string[]): void {
    if (!changed.some((path) => this.roots.some((root) => isWithin(path, root)))) return;
    this.plain.update(cache, changed);
    this.secret.update(cache, changed);
    const mayRead = this.access !== 'none' && ![...cache.denied].some((path) => this.canSpare(path));
    const canary = canaryState(this.context, cache.nodes);
    const isBehind = this.secret.marker.revision < this.plain.marker.secretsRevision;
    this.lacksSecrets = mayRead && (isBehind || (canary !== null && canary.withheld.length > 0));
    this.published = { stable: this.layer(mayRead), canary };
  }

  private layer(withSecrets: boolean): ConfigLayer {
    const { context, plain } = this;
    const { revision, secretKeys: listed } = plain.marker;
    const secrets = withSecrets ? this.secret.values : new Map<string, string>();
    const secretKeys = new Set([...listed, ...secrets.keys()]);
    const values = plain.values.with(Array.from(secretKeys, (key) => [key, secrets.get(key)]));
    return { context, revision, values, secretKeys };
  }
}
