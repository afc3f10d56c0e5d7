import type { ChangeSetResult, Proposal, ProposalSummary } from '@quorate/contract';
import { print } from '../outcome';
import { safeLine, table } from '../terminal';
import { type ApiFlags, route, withApi } from './api';
import { describeSelector, diffsLines } from './describe';
import { confirm, type PublishFlags, reportPublished, say } from './publish';

function proposalLines({ author, time, comment, canary, stale, diffs }: Proposal): string[] {
  return [
    safeLine(`Proposed by ${author} at ${time}${comment === null ? '' : `: ${comment}`}`),
    ...(canary === null ? [] : [`As a canary, for ${describeSelector(canary)}.`]),
    ...(stale ? ['One of its contexts has changed since, so it can only be rejected.'] : []),
    ...diffsLines(diffs),
  ];
}

export function list(context: string | undefined, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const proposals = await api.list<ProposalSummary>('/proposals', { context });
    const rows = proposals.map(({ id, time, author, contexts, changeCount, stale, comment }) => {
      return [id, time, author, contexts.join(' '), changeCount, stale ? 'stale' : 'waiting', comment ?? '-'];
    });
    print(flags, proposals, table([['ID', 'TIME', 'AUTHOR', 'CONTEXTS', 'CHANGES', 'STATE', 'COMMENT'], ...rows]));
  });
}

export function show(id: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const proposal = await api.get<Proposal>(route`/proposals/${id}`);
    print(flags, proposal, proposalLines(proposal));
  });
}

export function approve(id: string, flags: PublishFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const proposal = await api.get<Proposal>(route`/proposals/${id}`);
    say(flags, proposalLines(proposal));
    await confirm('Approve and publish this?', flags);
    const result = await api.send<ChangeSetResult>('POST', route`/proposals/${id}/approve`, { comment: flags.comment });
    await reportPublished(api, result, flags, { diffs: proposal.diffs });
  });
}

export function reject(id: string, flags: ApiFlags & { comment?: string }): Promise<void> {
  return withApi(flags, async (api) => {
    await api.send('POST', route`/proposals/${id}/reject`, { comment: flags.comment });
    print(flags, { id }, ['Rejected.']);
  });
}
