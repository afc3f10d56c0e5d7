import { Injectable } from '@nestjs/common';
import type { WriteOp } from '@quorate/client';
import { SECRET_MASK, type ContextChangeRequest } from '@quorate/contract';
import { changesOf, splitContext, type ConfigLayer, type KeyEdit } from '@quorate/sdk';
import type { Caller } from '../auth/access';
import { existing, type ContextView } from '../config/context-cache';
import { HistoryService } from '../config/history.service';
import { RevisionWriter } from '../config/revision-writer';
import { unmasked } from '../config/unmask';
import { DraftsService } from '../drafts/drafts.service';
import { ApiProblem, shorten } from '../http/api-problem';
import { assertOpenToChange, assertRevision, type PendingChange } from './change';

/** Turns each kind of request into the keys that it changes, if the caller may change them so. */
@Injectable()
export class ChangeResolver {
  constructor(
    private readonly writer: RevisionWriter,
    private readonly history: HistoryService,
    private readonly drafts: DraftsService,
  ) {}

  async resolve(base: ContextView, request: ContextChangeRequest, caller: Caller): Promise<PendingChange> {
    const scope = splitContext(base.name);
    assertRevision(base, request.baseRevision);
    assertOpenToChange(base);
    const { edits, ops = [] } = await this.editsOf(base, request, caller);
    const changes = changesOf(base.stored, edits);
    if (changes.some(({ before, after, isSecret }) => before === after && !isSecret))
      caller.require('config:reveal', scope);
    const protects = request.protected === base.head.protected ? null : (request.protected ?? null);
    if (protects !== null) caller.require('config:admin', scope);
    const deletes = request.delete === true;
    return {
      context: base.name,
      baseRevision: base.head.revision,
      changes,
      deletes,
      protects,
      draft: request.draft,
      base,
      ops,
    };
  }

  private async editsOf(
    base: ContextView,
    request: ContextChangeRequest,
    caller: Caller,
  ): Promise<{ edits: KeyEdit[]; ops?: WriteOp[] }> {
    const { stored } = base;
    if (request.draft !== undefined) return this.drafts.toPublish(base, request.draft, caller.username);
    if (request.copy) return { edits: await this.copied(stored, request.copy, caller) };
    if (request.delete) return { edits: [...existing(base).stored.values.keys()].map((key) => ({ key, value: null })) };
    if (request.restore === undefined) return { edits: typedEdits(stored, request) };
    const past = await this.history.valuesAt(base, request.restore);
    return { edits: takenFrom(past, [...stored.values.keys(), ...past.values.keys()], stored) };
  }

  private async copied(
    target: ConfigLayer,
    { from, revision, keys }: NonNullable<ContextChangeRequest['copy']>,
    caller: Caller,
  ): Promise<KeyEdit[]> {
    caller.require('config:read', splitContext(from));
    const [source] = await this.writer.current([from]);
    assertRevision(existing(source), revision);
    // Whoever may read the target's secrets could read them there.
    if (keys.some((key) => source.stored.secretKeys.has(key))) caller.require('config:reveal', splitContext(from));
    const unknown = keys.find((key) => !source.stored.values.has(key) && !target.values.has(key));
    if (unknown === undefined) return takenFrom(source.stored, keys, target);
    throw ApiProblem.invalid([{ field: 'copy.keys', message: `names ${shorten(unknown)}, which neither context has` }]);
  }
}

/** A key that is secret on either side ends up secret. */
function takenFrom(source: ConfigLayer, keys: string[], target: ConfigLayer): KeyEdit[] {
  return Array.from(new Set(keys), (key) => ({
    key,
    value: source.values.get(key) ?? null,
    secret: source.secretKeys.has(key) || target.secretKeys.has(key),
  }));
}

function typedEdits(base: ConfigLayer, request: ContextChangeRequest): KeyEdit[] {
  const secrecy = new Map(Object.entries(request.secret ?? {}));
  const values = new Map<string, string | null>(Object.entries(request.set ?? {}));
  for (const key of request.remove ?? []) values.set(key, null);
  for (const key of secrecy.keys()) {
    if (values.has(key)) continue;
    if (!base.values.has(key)) throw ApiProblem.invalid([{ field: `secret.${key}`, message: 'has no value' }]);
    values.set(key, base.secretKeys.has(key) ? SECRET_MASK : base.values.get(key)!);
  }
  return Array.from(values, ([key, value]) => unmasked({ key, value, secret: secrecy.get(key) }, base));
}
