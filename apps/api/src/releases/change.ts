import type { WriteOp } from '@quorate/client';
import type { ContextDiff } from '@quorate/contract';
import type { ContextChange } from '@quorate/sdk';
import { isIP } from 'node:net';
import { masked } from '../audit/secret-changes';
import type { ContextView } from '../config/context-cache';
import { ApiProblem } from '../http/api-problem';

/** What is to happen to one context, worked out from a request. It holds secret values in the clear. */
export interface Change extends ContextDiff {
  changes: ContextChange[];
  /** The version of the author's draft that it came from, and that goes when it is published. */
  draft?: string;
}

/** A change, with its context as it is now. */
export interface PendingChange extends Change {
  base: ContextView;
  /** For its multi. They hold it to what else it was worked out from. */
  ops: WriteOp[];
}

export function diffOf({ context, baseRevision, changes, deletes, protects }: Change): ContextDiff {
  return { context, baseRevision, changes: changes.map(masked), deletes, protects };
}

export function hasEffect({ base, changes, deletes, protects }: PendingChange): boolean {
  return changes.length > 0 || deletes || protects !== null || !base.exists;
}

export function assertRevision({ name, head, exists }: ContextView, revision: number): void {
  // A context that was deleted is new again to its callers, though its revisions go on counting.
  if (revision === head.revision || (!exists && revision === 0)) return;
  throw new ApiProblem(
    'stale-revision',
    `${name} is at revision ${head.revision}, and this release is based on ${revision}. ` +
      'Read it again, and make your changes to that.',
    { currentRevision: head.revision },
  );
}

export function assertOpenToChange({ name, stored: { plain }, canary }: ContextView): void {
  if (canary !== null) throw new ApiProblem('conflict', `${name} has a canary running. Promote or abort that first.`);
  // Curator fills a znode with the client's address when it is given no data.
  const data = plain.nodes.get(plain.path)?.data.toString() ?? '';
  if (data === '' || plain.marker.revision > 0 || isIP(data)) return;
  throw new ApiProblem(
    'forbidden',
    `${plain.path} holds data of its own, which a release would overwrite with its revision. Empty that znode first.`,
  );
}
