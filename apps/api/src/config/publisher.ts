import { Injectable } from '@nestjs/common';
import { ClientError } from '@quorate/client';
import type { AuditDetail, ReleaseRequest } from '@quorate/contract';
import { planRelease } from '@quorate/sdk';
import { randomUUID } from 'node:crypto';
import { isIP } from 'node:net';
import { applyChanges, detailOf, type AuditRecord } from '../audit/audit-record';
import type { Caller } from '../auth/access';
import { ApiProblem } from '../http/api-problem';
import { Acls } from '../platform/acls';
import { EnsembleLink } from '../platform/ensemble-link';
import type { ContextView } from './context-cache';
import { keepsChanging, MAX_ATTEMPTS, RevisionWriter, type RevisionDraft } from './revision-writer';

/** One request to publish, across the lost connections that it may meet. */
interface Publication {
  readonly context: string;
  readonly request: ReleaseRequest;
  readonly origin: Pick<AuditRecord, 'id' | 'actor' | 'clientAddress'>;
  /** The revision that a multi without an answer may have made. */
  inDoubt?: AuditRecord;
  /** The caller has had its answer, so no multi may be sent any more. */
  answered: boolean;
}

@Injectable()
export class Publisher {
  constructor(
    private readonly link: EnsembleLink,
    private readonly acls: Acls,
    private readonly writer: RevisionWriter,
  ) {}

  async publish(context: string, request: ReleaseRequest, { username, address }: Caller): Promise<AuditDetail> {
    const origin = { id: randomUUID(), actor: username, clientAddress: address };
    const publication: Publication = { context, request, origin, answered: false };
    try {
      const record = await this.link.run(() => this.commit(publication));
      return detailOf(record, record.changes ?? []);
    } catch (error) {
      if (!publication.inDoubt) throw error;
      throw new ApiProblem(
        'outcome-unknown',
        `The ensemble was lost while release ${origin.id} was being written. Once it is back, look for that id in ` +
          'the releases, or send the same request again: it cannot be applied twice.',
      );
    } finally {
      publication.answered = true;
    }
  }

  /**
   * Runs again after each lost connection. If the release is not among the revisions then, it is sent again, which
   * is safe even while the first multi is still on its way: both need the same version of the head.
   */
  private async commit(publication: Publication): Promise<AuditRecord> {
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const base = await this.writer.current(publication.context);
      const { inDoubt } = publication;
      const revisionsSince = base.head.revision - (inDoubt?.revision ?? Infinity);
      if (inDoubt && revisionsSince >= 0 && revisionsSince < base.head.recentIds.length) {
        if (base.head.recentIds[revisionsSince] === inDoubt.id) return inDoubt;
        publication.inDoubt = undefined;
      }
      checkBase(base, publication.request);
      const draft = this.draft(base, publication);
      if (await this.send(draft, publication)) return draft.record;
    }
    throw keepsChanging(publication.context);
  }

  private async send(draft: RevisionDraft, publication: Publication): Promise<boolean> {
    const earlierDoubt = publication.inDoubt;
    try {
      const written = await this.writer.write(draft, () => {
        if (publication.answered) throw new Error('The request is over.');
        publication.inDoubt = draft.record;
      });
      publication.inDoubt = earlierDoubt;
      return written;
    } catch (error) {
      if (!(error instanceof ClientError && error.outcome === 'unknown')) publication.inDoubt = earlierDoubt;
      throw error;
    }
  }

  private draft(base: ContextView, { request, origin, inDoubt }: Publication): RevisionDraft {
    const revision = base.head.revision + 1;
    const { changes, ops } = planRelease(base.state, {
      revision,
      releaseId: origin.id,
      set: Object.entries(request.set ?? {}),
      remove: request.remove,
      acl: this.acls.at(base.state.path),
    });
    const comment = request.comment?.trim() || null;
    const time = inDoubt?.time ?? new Date().toISOString();
    return {
      base,
      ops,
      values: applyChanges(new Map(base.state.values), changes),
      record: { ...origin, time, action: 'config.release', target: base.name, revision, comment, changes },
    };
  }
}

function checkBase({ name, state, head }: ContextView, { baseRevision, set = {}, remove = [] }: ReleaseRequest): void {
  const own = state.nodes.get(state.path);
  // A context that was deleted is new again to its callers, though its revisions go on counting.
  if (baseRevision !== head.revision && (own || baseRevision !== 0)) {
    throw new ApiProblem(
      'stale-revision',
      `${name} is at revision ${head.revision}, and this release is based on ${baseRevision}. ` +
        'Read it again, and make your changes to that.',
      { currentRevision: head.revision },
    );
  }
  if (own && head.revision > 0 && Object.keys(set).length + remove.length === 0) {
    throw ApiProblem.invalid([{ field: 'set', message: 'names no key, and neither does "remove"' }]);
  }
  // Curator fills a znode with the client's address when it is given no data.
  const data = own?.data.toString() ?? '';
  if (data !== '' && state.marker.revision === 0 && !isIP(data)) {
    throw new ApiProblem(
      'forbidden',
      `${state.path} holds data of its own, which a release would overwrite with its revision. Empty that znode first.`,
    );
  }
}
