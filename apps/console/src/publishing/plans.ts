import type { ChangeSetPreview, ChangeSetRequest, ContextChangeRequest, Draft } from '@quorate/contract';
import { dataProvider } from '../api/data-provider';
import { draftsSaved } from '../keys/change-draft';

type Releases = ChangeSetRequest['releases'];

/** A diff, and the request that publishes exactly that: it names each revision and draft that the diff came from. */
export interface Plan extends ChangeSetPreview {
  releases: Releases;
  warnings?: string[];
  /** Drafts that must be merged before there is a diff. */
  unmerged?: Draft[];
}

const NOTHING: Plan = { releases: [], diffs: [], problems: [], needsApproval: false };

export async function planReleases(releases: Releases): Promise<Plan> {
  return releases.length === 0 ? NOTHING : { releases, ...(await dataProvider.preview({ releases })) };
}

/** One change, on top of what the context holds now. */
export async function planChange(context: string, change: Omit<ContextChangeRequest, 'baseRevision'>): Promise<Plan> {
  const { revision } = await dataProvider.getConfig(context);
  return planReleases([{ context, baseRevision: revision, ...change }]);
}

export async function planDrafts(contexts: string[]): Promise<Plan> {
  await draftsSaved();
  const drafts = await Promise.all(contexts.map(dataProvider.getDraft));
  const unmerged = drafts.filter(({ edits }) => edits.some(({ conflict }) => conflict));
  if (unmerged.length > 0) return { ...NOTHING, unmerged };
  return planReleases(
    drafts.flatMap(({ context, revision, version }) =>
      version === null ? [] : [{ context, baseRevision: revision, draft: version }],
    ),
  );
}
