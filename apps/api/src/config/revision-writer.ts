import { Injectable } from '@nestjs/common';
import { ClientError, hasCode, type WriteOp } from '@quorate/client';
import { planContext, type ConfigLayer } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { NOBODY, type AuditRecord } from '../audit/audit-record';
import { Outbox } from '../audit/outbox';
import { sealSnapshot } from '../audit/secret-changes';
import { ApiProblem } from '../http/api-problem';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import { Vault } from '../platform/vault';
import { WebhookQueues } from '../webhooks/webhook-queues';
import { ContextCache, headPath, NO_VERSION, type ContextView, type Head } from './context-cache';

/** Enough for a commit whose answer was lost to find itself, however many others came during the reconnect. */
const RECENT_IDS = 32;
export const MAX_ATTEMPTS = 20;

/** What a commit does to one context's head. */
export interface Step extends Partial<Pick<Head, 'protected' | 'deleted'>> {
  base: ContextView;
  /** For a new revision, what the context then holds. */
  after?: ConfigLayer;
}

export interface Commit {
  id: string;
  steps: Step[];
  ops: WriteOp[];
  records: AuditRecord[];
}

/** Writes each commit as one multi: the next heads, the changed znodes, the audit records and the webhook calls. */
@Injectable()
export class RevisionWriter {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly vault: Vault,
    private readonly cache: ContextCache,
    private readonly outbox: Outbox,
    private readonly webhooks: WebhookQueues,
  ) {}

  /** The contexts as they are now, at one instant. An edit from outside is first recorded as a revision. */
  async current(contexts: readonly string[]): Promise<ContextView[]> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      await Promise.all([this.cache.sync(), this.webhooks.sync()]);
      const views = contexts.map((context) => this.cache.view(context));
      const edited = views.filter(({ hasOutsideEdit }) => hasOutsideEdit);
      if (edited.length === 0) return views;
      await Promise.all(edited.map((view) => this.write(this.outsideEdit(view))));
    }
    throw keepsChanging(contexts);
  }

  /**
   * Gives false, having changed nothing, if a context is no longer as its step's base shows it.
   * `beforeSending` may throw, to call the write off.
   */
  async write({ id, steps, ops: changes, records }: Commit, beforeSending?: () => void): Promise<boolean> {
    const { client } = this.link;
    const envelopes = records.map((record) => this.outbox.enclose(record));
    const ops = [
      ...steps.map((step) => this.nextHead(step, id)),
      ...changes,
      ...envelopes.flatMap((envelope) => envelope.ops),
      ...records.flatMap((record) => this.webhooks.callsFor(record)),
    ];
    const bytes = client.multiBytes(ops);
    if (bytes > client.maxRequestBytes) {
      throw new ApiProblem(
        'too-large',
        `This release takes ${bytes.toLocaleString('en')} bytes, and one atomic change holds at most ` +
          `${client.maxRequestBytes.toLocaleString('en')}. Publish fewer keys at a time, or smaller values.`,
      );
    }
    try {
      await Promise.all(envelopes.map((envelope) => envelope.stage()));
      beforeSending?.();
      await client.multi(ops);
      return true;
    } catch (error) {
      const mayBeWritten = error instanceof ClientError && error.outcome === 'unknown';
      if (!mayBeWritten) for (const envelope of envelopes) void envelope.discard();
      if (hasCode(error, 'BadVersion', 'NodeExists', 'NoNode', 'NotEmpty')) return false;
      if (!hasCode(error, 'NoAuth', 'NoChildrenForEphemerals', 'QuotaExceeded')) throw error;
      throw new ApiProblem(
        'forbidden',
        `Nothing was changed, because ${error.message}. Check that znode and its parent.`,
      );
    }
  }

  /** Its version check is what lets only one commit follow each. */
  private nextHead({ base, after, ...state }: Step, id: string): WriteOp {
    const path = headPath(base.name);
    const data = JSON.stringify({
      ...base.head,
      ...(after && {
        revision: base.head.revision + 1,
        digest: this.cache.digestOf(after),
        time: Date.now(),
        deleted: false,
      }),
      ...state,
      recentIds: [id, ...base.head.recentIds].slice(0, RECENT_IDS),
    } satisfies Head);
    return base.headVersion === NO_VERSION
      ? { type: 'create', path, data, acl: this.acls.private }
      : { type: 'setData', path, data, version: base.headVersion };
  }

  private outsideEdit(base: ContextView): Commit {
    const { name, stored, head } = base;
    const [id, revision] = [randomUUID(), head.revision + 1];
    const record: AuditRecord = {
      ...{ id, time: new Date().toISOString(), ...NOBODY, comment: null },
      ...{ action: 'config.outside-edit', target: name, revision, snapshot: sealSnapshot(stored, this.vault) },
    };
    // Services read the revision from the context's znode. One that was never released to is not ours to write.
    const ops = stored.revision > 0 ? planContext(stored, { revision, releaseId: id, edits: [] }).ops : [];
    return { id, steps: [{ base, after: stored }], ops, records: [record] };
  }
}

export function keepsChanging(contexts: readonly string[]): ApiProblem {
  return new ApiProblem(
    'unavailable',
    `The znodes of ${contexts.join(' and ')} keep changing, or their root is missing. Stop what edits them directly, ` +
      'and try again.',
  );
}
