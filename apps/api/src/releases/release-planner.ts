import { Injectable } from '@nestjs/common';
import type { Canary, CanarySelector, ChangeSetResult } from '@quorate/contract';
import { changesOf, editOf, planCanaryStart, planContext, type Canary as CanaryEdits } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { detailOf, summarize, type AuditRecord, type Origin } from '../audit/audit-record';
import { masked, sealChanges } from '../audit/secret-changes';
import { existing, type ContextView } from '../config/context-cache';
import { releaseOf } from '../config/history.service';
import { ApiProblem } from '../http/api-problem';
import { Acls } from '../platform/acls';
import { Vault } from '../platform/vault';
import { SchemaChecker } from '../schemas/schema-checker';
import type { PendingChange } from './change';
import type { Plan } from './publisher';

export interface Intent {
  origin: Origin;
  comment?: string | null;
  canary?: CanarySelector | null;
  /** Ends each summary, such as "approved by editor-2". */
  remark?: string;
}

/** Works out the one multi that publishes changes, or that starts them as a canary. It refuses what breaks a schema. */
@Injectable()
export class ReleasePlanner {
  constructor(
    private readonly acls: Acls,
    private readonly vault: Vault,
    private readonly schemas: SchemaChecker,
  ) {}

  plan(pending: PendingChange[], intent: Intent): Plan<ChangeSetResult> {
    const checks = this.schemas.enforce(pending);
    const parts = pending.map((change) =>
      intent.canary ? this.canary(change, intent.canary, intent) : this.release(change, intent),
    );
    return {
      steps: parts.flatMap(({ steps }) => steps),
      ops: [...checks, ...pending.flatMap(({ ops }) => ops), ...parts.flatMap(({ ops }) => ops)],
      records: parts.flatMap(({ records }) => records),
      result: { releases: parts.flatMap(({ result }) => result.releases), canary: parts.at(0)?.result.canary ?? null },
    };
  }

  private release(change: PendingChange, intent: Intent): Plan<ChangeSetResult> {
    const { base, deletes, protects } = change;
    const revision = base.head.revision + 1;
    const deeds = [
      deletes ? 'Deleted the context' : (change.changes.length > 0 || protects === null) && summarize(change.changes),
      protects !== null && (protects ? 'Protected the context' : 'Lifted its protection'),
    ];
    const record = { ...this.record(change, intent, 'config.release', deeds), revision };
    const edit = { revision, releaseId: record.id, edits: change.changes.map(editOf), aclAt: this.aclAt };
    const { ops, after } = planContext(base.stored, edit);
    return {
      steps: [{ base, after, deleted: deletes, protected: protects ?? base.head.protected }],
      ops,
      records: [record],
      result: { releases: [releaseOf(detailOf(record, record.changes ?? []))], canary: null },
    };
  }

  private canary(change: PendingChange, selector: CanarySelector, intent: Intent): Plan<ChangeSetResult> {
    const base = existing(change.base);
    if (change.changes.length === 0) throw ApiProblem.invalid([{ field: 'canary', message: 'changes no key' }]);
    const deeds = [`Started a canary for ${describeSelector(selector)}`, summarize(change.changes)];
    const record = this.record(change, intent, 'config.canary-start', deeds);
    const details = { author: record.actor, comment: record.comment, startedAt: record.time };
    const canary = { id: record.id, selector, edits: change.changes.map(editOf), details };
    const { ops } = planCanaryStart(base.stored, { ...canary, aclAt: this.aclAt });
    return {
      steps: [{ base }],
      ops,
      records: [record],
      result: { releases: [], canary: describeCanary(base, canary) },
    };
  }

  private record(
    change: PendingChange,
    intent: Intent,
    action: AuditRecord['action'],
    deeds: (string | false)[],
  ): AuditRecord {
    const [first, ...more] = [...deeds, intent.remark].filter((deed): deed is string => Boolean(deed));
    return {
      ...{ id: randomUUID(), time: new Date().toISOString(), ...intent.origin },
      ...{ action, target: change.context, revision: null, comment: intent.comment?.trim() || null },
      summary: [first, ...more.map((deed) => deed[0].toLowerCase() + deed.slice(1))].join('; '),
      ...sealChanges(change.changes, this.vault),
    };
  }

  private readonly aclAt = (path: string): ReturnType<Acls['at']> => this.acls.at(path);
}

export function describeCanary(
  { name, stored }: ContextView,
  { id, selector, edits, details }: Pick<CanaryEdits, 'id' | 'selector' | 'edits' | 'details'>,
): Canary {
  const { author, comment, startedAt } = details as Pick<Canary, 'author' | 'comment' | 'startedAt'>;
  const changes = changesOf(stored, edits).map(masked);
  return { id, context: name, author, comment, startedAt, selector: selector as CanarySelector, changes };
}

/** Such as "10% of the instances and 2 chosen ones". */
export function describeSelector({ percent, ids = [], metadata = {} }: CanarySelector): string {
  const entries = Object.keys(metadata).length;
  return [
    percent && `${percent}% of the instances`,
    ids.length > 0 && `${ids.length} chosen instance${ids.length === 1 ? '' : 's'}`,
    entries > 0 && 'the instances with matching metadata',
  ]
    .filter(Boolean)
    .join(' and ');
}
