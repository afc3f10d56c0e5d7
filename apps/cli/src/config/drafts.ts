import type { Draft, DraftChange, DraftSummary, ImportPreview } from '@quorate/contract';
import { ExitCode, Failure, print } from '../outcome';
import { safeLine, table } from '../terminal';
import { type Api, type ApiFlags, route, withApi } from './api';
import { changeLines, shown } from './describe';
import { publish, type PublishFlags, type Releases } from './publish';

export interface DraftFlags extends PublishFlags {
  draft?: boolean;
}

function draftLines({ context, revision, edits }: Draft): string[] {
  if (edits.length === 0) return [`You have no draft of ${safeLine(context)}.`];
  const cell = (value: string | null): string => (value === null ? '(none)' : shown(value));
  const conflicts = edits.filter(({ conflict }) => conflict);
  const rows = conflicts.map(({ key, seen, value, theirs }) => [shown(key), cell(seen), cell(value), cell(theirs)]);
  return [
    `Your draft of ${safeLine(context)} (from revision ${revision})`,
    ...changeLines(edits.map(({ key, theirs, value }) => ({ key, before: theirs, after: value }))),
    ...(rows.length === 0 ? [] : ['', ...table([['CONFLICT', 'YOU SAW', 'YOURS', 'THEIRS'], ...rows])]),
  ];
}

function change(api: Api, context: string, request: DraftChange): Promise<Draft> {
  return api.send('PATCH', route`/drafts/${context}`, request);
}

/** The draft, which must exist and must edit these keys. */
async function read(api: Api, context: string, keys: readonly string[] = []): Promise<Draft & { version: string }> {
  const draft = await api.get<Draft>(route`/drafts/${context}`);
  const { version, edits } = draft;
  const stray = keys.find((key) => !edits.some((edit) => edit.key === key));
  if (version !== null && stray === undefined) return { ...draft, version };
  const what = version === null ? 'draft' : `edit of ${JSON.stringify(stray)} in your draft`;
  throw new Failure(ExitCode.Missing, 'not-found', `You have no ${what} of ${context}.`);
}

export async function publishOrSave(
  api: Api,
  releases: Releases,
  flags: DraftFlags,
  known?: ImportPreview,
): Promise<void> {
  if (!flags.draft) return publish(api, releases, flags, known);
  const drafts: Draft[] = [];
  for (const { context, baseRevision, set = {}, remove = [], secret = {} } of releases) {
    const secrets = new Map(Object.entries(secret));
    const edits = [
      ...Object.entries(set).map(([key, value]) => ({ key, value, secret: secrets.get(key) })),
      ...remove.map((key) => ({ key, value: null })),
    ];
    drafts.push(await change(api, context, { baseRevision, edits }));
  }
  print(
    flags,
    { status: 'drafted', drafts },
    drafts.length === 0 ? ['Nothing to change.'] : drafts.flatMap(draftLines),
  );
}

export function list(flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const drafts = await api.list<DraftSummary>('/drafts');
    const rows = drafts.map(({ context, editCount, updatedAt }) => [context, editCount, updatedAt]);
    print(flags, drafts, table([['CONTEXT', 'EDITS', 'UPDATED'], ...rows]));
  });
}

export function show(context: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const draft = await read(api, context);
    print(flags, draft, draftLines(draft));
  });
}

function settle(context: string, how: 'resolve' | 'discard', keys: string[], flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const { revision } = await read(api, context, keys);
    const draft = await change(api, context, { baseRevision: revision, [how]: keys });
    print(flags, draft, draftLines(draft));
  });
}

export function keep(context: string, keys: string[], flags: ApiFlags): Promise<void> {
  return settle(context, 'resolve', keys, flags);
}

export function discard(context: string, keys: string[], flags: ApiFlags): Promise<void> {
  if (keys.length > 0) return settle(context, 'discard', keys, flags);
  return withApi(flags, async (api) => {
    const draft = await read(api, context);
    await api.send('DELETE', route`/drafts/${context}`);
    print(flags, { ...draft, version: null, edits: [] }, [`Discarded your draft of ${safeLine(context)}.`]);
  });
}

export function publishDrafts(contexts: string[], flags: PublishFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const drafts = await Promise.all(contexts.map((context) => read(api, context)));
    for (const { context, edits } of drafts) {
      const keys = edits.filter(({ conflict }) => conflict).map(({ key }) => key);
      if (keys.length === 0) continue;
      const cure = 'Compare with "config draft show", then settle each with "config draft keep" or "discard".';
      throw new Failure(ExitCode.Conflict, 'conflict', `Someone has changed ${keys.join(', ')} in ${context}. ${cure}`);
    }
    const releases = drafts.map(({ context, revision, version }) => ({
      context,
      baseRevision: revision,
      draft: version,
    }));
    await publish(api, releases, flags);
  });
}
