import { Injectable } from '@nestjs/common';
import { ClientError, hasCode, type WriteOp } from '@quorate/client';
import { planRelease } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import type { AuditRecord } from '../audit/audit-record';
import { Outbox } from '../audit/outbox';
import { ApiProblem } from '../http/api-problem';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { ContextCache, digestOf, headPath, type ContextView, type Head } from './context-cache';

/** Enough for a release whose answer was lost to find itself, however many others came during the reconnect. */
const RECENT_IDS = 32;
export const MAX_ATTEMPTS = 20;

export interface RevisionDraft {
  base: ContextView;
  /** All values of the context after it. */
  values: ReadonlyMap<string, string>;
  ops: WriteOp[];
  record: AuditRecord;
}

/** Writes each revision as one multi: the next head, the changed znodes and the audit record. */
@Injectable()
export class RevisionWriter {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly cache: ContextCache,
    private readonly outbox: Outbox,
  ) {}

  /** The context as it is now. If it was edited from outside, that is first recorded as a revision. */
  async current(context: string): Promise<ContextView> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      await this.cache.sync();
      const view = this.cache.view(context);
      if (!view.hasOutsideEdit) return view;
      await this.write(outsideEdit(view));
    }
    throw keepsChanging(context);
  }

  /**
   * Gives false, having changed nothing, if the context is no longer as the draft's base shows it.
   * `beforeSending` may throw, to call the write off.
   */
  async write(draft: RevisionDraft, beforeSending?: () => void): Promise<boolean> {
    const { client } = this.link;
    const envelope = this.outbox.enclose(draft.record);
    const ops = [this.nextHead(draft), ...draft.ops, ...envelope.ops];
    const bytes = client.multiBytes(ops);
    if (bytes > client.maxRequestBytes) {
      throw new ApiProblem(
        'too-large',
        `This release takes ${bytes.toLocaleString('en')} bytes, and one atomic change holds at most ` +
          `${client.maxRequestBytes.toLocaleString('en')}. Publish fewer keys at a time, or smaller values.`,
      );
    }
    try {
      await envelope.stage();
      beforeSending?.();
      await client.multi(ops);
      return true;
    } catch (error) {
      if (!(error instanceof ClientError && error.outcome === 'unknown')) void envelope.discard();
      if (hasCode(error, 'BadVersion', 'NodeExists', 'NoNode', 'NotEmpty')) return false;
      if (!hasCode(error, 'NoAuth', 'NoChildrenForEphemerals', 'QuotaExceeded')) throw error;
      throw new ApiProblem(
        'forbidden',
        `Nothing was changed, because ${error.message}. Check that znode and its parent.`,
      );
    }
  }

  /** Its version check is what lets only one revision follow each. */
  private nextHead({ base, values, record }: RevisionDraft): WriteOp {
    const path = headPath(base.name);
    const data = JSON.stringify({
      revision: base.head.revision + 1,
      digest: digestOf(values),
      recentIds: [record.id, ...base.head.recentIds].slice(0, RECENT_IDS),
    } satisfies Head);
    return base.headVersion === undefined
      ? { type: 'create', path, data, acl: this.acls.of('private') }
      : { type: 'setData', path, data, version: base.headVersion };
  }
}

function outsideEdit(base: ContextView): RevisionDraft {
  const { name, state, head } = base;
  const [id, revision] = [randomUUID(), head.revision + 1];
  return {
    base,
    values: state.values,
    // Services read the revision from the context's znode. One that was never released to is not ours to write.
    ops: state.marker.revision > 0 ? planRelease(state, { revision, releaseId: id }).ops : [],
    record: {
      ...{ id, time: new Date().toISOString(), actor: null, clientAddress: null, comment: null },
      ...{ action: 'config.outside-edit', target: name, revision, entries: [...state.values] },
    },
  };
}

export function keepsChanging(context: string): ApiProblem {
  return new ApiProblem(
    'unavailable',
    `The znodes of ${context} keep changing, or their root is missing. Stop what edits them directly, and try again.`,
  );
}
