import { z } from 'zod';
import { ConfigFormat, KeyChange, Release } from './config';
import { Canary, CanarySelector } from './config-rollout';
import { SchemaProblem } from './config-schemas';
import { Line, listQuery, Text, Timestamp } from './http';

export const Comment = Text.max(2000).refine((text) => !text.includes('\0'), 'must not hold the character U+0000');

/** What to do to one context. `draft`, `restore`, `copy` and `delete` each stand in place of `set` and `remove`. */
export const ContextChangeRequest = z.strictObject({
  baseRevision: z.int().min(0).describe('The revision that was edited; 0 for a new context'),
  set: z.record(z.string(), Text).optional().describe('A key stays secret or plain as it is. A new one is plain'),
  remove: z.array(Text).optional(),
  secret: z
    .record(z.string(), z.boolean())
    .optional()
    .describe('Makes keys secret or plain. To lay a value open takes the permission to reveal it'),
  draft: z.string().optional().describe("Publishes the caller's draft, which must still have this version"),
  restore: z.int().min(1).optional().describe('Publishes all that this revision held'),
  copy: z
    .strictObject({ from: Line, revision: z.int().min(0), keys: z.array(Text).min(1) })
    .optional()
    .describe('Makes these keys as they are in another context, which must still be at that revision'),
  delete: z.literal(true).optional().describe('Deletes the context'),
  protected: z.boolean().optional().describe('Protects the context, or lifts that. It takes an admin'),
});
export type ContextChangeRequest = z.infer<typeof ContextChangeRequest>;

export const ReleaseRequest = ContextChangeRequest.extend({ comment: Comment.optional() });
export type ReleaseRequest = z.infer<typeof ReleaseRequest>;

export const MAX_CHANGE_SET_CONTEXTS = 200;

export const ChangeSetRequest = z.strictObject({
  releases: z
    .array(ContextChangeRequest.extend({ context: z.string() }))
    .min(1)
    .max(MAX_CHANGE_SET_CONTEXTS),
  comment: Comment.optional(),
  canary: CanarySelector.optional().describe('Gives the change of one context to these instances alone, for now'),
});
export type ChangeSetRequest = z.infer<typeof ChangeSetRequest>;

export const ChangeSetResult = z.object({
  releases: z.array(Release).describe('None for a context in which nothing changed, and none for a canary'),
  canary: Canary.nullable(),
});
export type ChangeSetResult = z.infer<typeof ChangeSetResult>;

export const ContextDiff = z.object({
  context: z.string(),
  baseRevision: z.int(),
  changes: z.array(KeyChange),
  deletes: z.boolean(),
  protects: z.boolean().nullable().describe('Null if its protection stays as it is'),
});
export type ContextDiff = z.infer<typeof ContextDiff>;

export const ChangeSetPreview = z.object({
  diffs: z.array(ContextDiff).describe('Only the contexts in which something changes'),
  problems: z.array(SchemaProblem),
  needsApproval: z.boolean().describe('It must be sent as a proposal'),
});
export type ChangeSetPreview = z.infer<typeof ChangeSetPreview>;

export const ImportRequest = z.strictObject({
  files: z
    .array(z.strictObject({ name: Line.min(1), content: Text }))
    .min(1)
    .max(1000),
  context: z.string().optional().describe("Where one file goes. Without it, each file's name says, as in Spring"),
  format: ConfigFormat.optional().describe('With a context. By default, the name says'),
  apps: z.array(Line).optional().describe('Apps that do not exist yet, to settle names such as order-api.yaml'),
  replace: z.boolean().default(false).describe('Removes the keys that the files lack, except secret ones'),
});
export type ImportRequest = z.input<typeof ImportRequest>;

export const ImportPreview = ChangeSetPreview.extend({
  releases: z
    .array(ChangeSetRequest.shape.releases.element)
    .describe('Send these as a change set, to publish what is shown'),
  contexts: z.array(z.string()).describe('All that the files name, changed or not'),
  warnings: z.array(z.string()),
});
export type ImportPreview = z.infer<typeof ImportPreview>;

export const DraftEdit = z.object({
  key: z.string(),
  value: z.string().nullable().describe('Null removes the key'),
  secret: z.boolean(),
  seen: z.string().nullable().describe('What was published when the author edited it: the base of a merge'),
  theirs: z.string().nullable().describe('What is published now'),
  conflict: z
    .boolean()
    .describe('Someone else has changed it since. Until it is resolved, the draft cannot be published'),
});
export type DraftEdit = z.infer<typeof DraftEdit>;

/** One author's unpublished edits of one context. Secret values are masked for the author too. */
export const Draft = z.object({
  context: z.string(),
  version: z.string().nullable().describe('Null if there is no draft'),
  revision: z.int().describe("The context's revision now, which is the base for publishing it"),
  edits: z.array(DraftEdit),
});
export type Draft = z.infer<typeof Draft>;

export const DraftSummary = z.object({ id: z.string(), context: z.string(), editCount: z.int(), updatedAt: Timestamp });
export type DraftSummary = z.infer<typeof DraftSummary>;

export const DraftQuery = listQuery(['context', 'id', 'editCount', 'updatedAt']);
export type DraftQuery = z.infer<typeof DraftQuery>;

/** It names only the keys that it changes, so that two tabs do not undo each other. */
export const DraftChange = z.strictObject({
  baseRevision: z.int().min(0).describe('The revision that the author is looking at. It may be an old one'),
  edits: z.array(z.strictObject({ key: Text, value: Text.nullable(), secret: z.boolean().optional() })).optional(),
  discard: z.array(Text).optional().describe('Drops these edits, which resolves a conflict with their value'),
  resolve: z.array(Text).optional().describe('Keeps these edits, now on top of baseRevision'),
});
export type DraftChange = z.infer<typeof DraftChange>;

export const ProposalSummary = z.object({
  id: z.string(),
  author: z.string(),
  time: Timestamp,
  comment: z.string().nullable(),
  contexts: z.array(z.string()),
  changeCount: z.int(),
  canary: CanarySelector.nullable(),
  stale: z.boolean().describe('One of its contexts has changed since, so it can only be turned down'),
});
export type ProposalSummary = z.infer<typeof ProposalSummary>;

export const Proposal = ProposalSummary.extend({ diffs: z.array(ContextDiff) });
export type Proposal = z.infer<typeof Proposal>;

export const ProposalQuery = listQuery(['time', 'author', 'id'], 'desc').extend({ context: Line.optional() });
export type ProposalQuery = z.infer<typeof ProposalQuery>;

export const Verdict = z.strictObject({ comment: Comment.optional() }).default({});
export type Verdict = z.infer<typeof Verdict>;
