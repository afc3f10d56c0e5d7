import { Injectable } from '@nestjs/common';
import { diffKeys, stringifyConfig, type Format } from '@quorate/config-text';
import {
  SECRET_MASK,
  type Comparison,
  type ConfigContext,
  type ConfigContextQuery,
  type ConfigMatch,
  type ConfigSearch,
  type ConfigValues,
  type EffectiveConfig,
  type RevealedSecret,
} from '@quorate/contract';
import { layersOf, mergeLayers, SHARED_APP, splitContext, type ConfigLayer, type LayerValue } from '@quorate/sdk';
import { printable, recordOf } from '../audit/audit-record';
import { AuditedWriter } from '../audit/audited-writer';
import type { Caller } from '../auth/access';
import { LiveEvents } from '../events/live-events';
import { ApiProblem, shorten } from '../http/api-problem';
import { pageOf, type Page } from '../http/paging';
import { EnsembleLink } from '../platform/ensemble-link';
import { ContextCache, existing, type ContextView } from './context-cache';
import { RevisionWriter } from './revision-writer';

/** Reads config as it is now. Only {@link reveal} gives a secret value. */
@Injectable()
export class ConfigService {
  constructor(
    private readonly link: EnsembleLink,
    private readonly cache: ContextCache,
    private readonly writer: RevisionWriter,
    private readonly audited: AuditedWriter,
    events: LiveEvents,
  ) {
    cache.onChange((context) => events.changed('config', context));
  }

  current(...contexts: string[]): Promise<ContextView[]> {
    return this.link.run(() => this.writer.current(contexts));
  }

  /** Those that exist. */
  async contexts(): Promise<ConfigContext[]> {
    return (await this.used()).filter(({ exists }) => exists).map(describe);
  }

  async list(query: ConfigContextQuery, caller: Caller): Promise<Page<ConfigContext>> {
    const views = (await this.visibleTo(caller)).filter(({ exists }) => exists !== query.deleted);
    return pageOf(views.map(describe), query, ({ context }) => [context]);
  }

  async get(context: string): Promise<ConfigValues> {
    const view = existing((await this.current(context))[0]);
    const values = Object.fromEntries(maskedEntries(view.stored));
    return { ...describe(view), values, secretKeys: [...view.stored.secretKeys].sort() };
  }

  async export(context: string, format: Format): Promise<string> {
    return stringifyConfig(maskedEntries(existing((await this.current(context))[0]).stored), format);
  }

  async effective(context: string): Promise<EffectiveConfig> {
    const { app, profile } = splitContext(context);
    const views = await this.current(...layersOf(app, profile));
    const merged = mergeLayers(views.map(({ stored }) => stored));
    const sharedOfProfile = `${SHARED_APP},${profile}`;
    return {
      layers: views.map(({ name, head }) => ({ context: name, revision: head.revision })),
      keys: [...merged.keys()].sort().map((key) => {
        const { hides, ...winner } = merged.get(key)!;
        const outranks = (lower: LayerValue): boolean =>
          lower.context === sharedOfProfile && lower.value !== winner.value;
        const springImportDiffers = winner.context === app && hides.some(outranks);
        return { key, ...shown(winner), hides: hides.map(shown), springImportDiffers };
      }),
    };
  }

  /** One of the two may be missing, so that keys can be promoted to a new context. */
  async compare(context: string, other: string, caller: Caller): Promise<Comparison> {
    caller.require('config:read', splitContext(other));
    const [mine, theirs] = await this.current(context, other);
    if (!theirs.exists) existing(mine);
    const differences = diffKeys(mine.stored.values, theirs.stored.values).map(({ key }) => ({
      key,
      before: maskedValue(mine.stored, key),
      after: maskedValue(theirs.stored, key),
      wasSecret: mine.stored.secretKeys.has(key),
      isSecret: theirs.stored.secretKeys.has(key),
    }));
    const sameCount = mine.stored.values.size - differences.filter(({ before }) => before !== null).length;
    return { revision: mine.head.revision, otherRevision: theirs.head.revision, sameCount, differences };
  }

  async search(query: ConfigSearch, caller: Caller): Promise<Page<ConfigMatch>> {
    const all = (await this.visibleTo(caller)).flatMap(({ name: context, stored }) =>
      Array.from(stored.values, ([key, value]) => ({
        id: `${context}/${key}`,
        key,
        ...shown({ context, value, secret: stored.secretKeys.has(key) }),
      })),
    );
    return pageOf(all, query, ({ key, value, secret }) => [key, secret ? null : value], 'key');
  }

  /** The value leaves only once its audit record is committed. */
  async reveal(context: string, key: string, { origin }: Caller): Promise<RevealedSecret> {
    const { stored } = existing((await this.current(context))[0]);
    if (!stored.secretKeys.has(key)) throw new ApiProblem('not-found', `${context} has no secret ${shorten(key)}.`);
    await this.audited.once(
      recordOf(origin, context, { action: 'config.reveal', summary: `Revealed ${printable(key)}` }),
    );
    return { key, value: stored.values.get(key)! };
  }

  private async visibleTo(caller: Caller): Promise<ContextView[]> {
    return (await this.used()).filter(({ name }) => caller.may('config:read', splitContext(name)));
  }

  private async used(): Promise<ContextView[]> {
    await this.link.run(() => this.cache.sync());
    return this.cache.readable().filter(({ exists, head }) => exists || head.revision > 0);
  }
}

function describe({ name, stored, head, canary, exists, updatedAt }: ContextView): ConfigContext {
  return {
    id: name,
    context: name,
    ...splitContext(name),
    revision: head.revision,
    keyCount: stored.values.size,
    updatedAt: new Date(updatedAt).toISOString(),
    protected: head.protected,
    hasCanary: canary !== null,
    deleted: !exists,
  };
}

function shown({ context, value, secret }: LayerValue): { context: string; value: string; secret: boolean } {
  return { context, value: secret ? SECRET_MASK : value!, secret };
}

export function maskedValue({ values, secretKeys }: ConfigLayer, key: string): string | null {
  return secretKeys.has(key) ? SECRET_MASK : (values.get(key) ?? null);
}

function maskedEntries(layer: ConfigLayer): [string, string][] {
  return [...layer.values.keys()].sort().map((key) => [key, maskedValue(layer, key)!]);
}
