import type { Canary, Release } from '@quorate/contract';
import { ExitCode, Failure, print } from '../outcome';
import { safeLine } from '../terminal';
import { ackLines, readAcks } from './acks';
import { type Api, type ApiFlags, route, withApi } from './api';
import { changeLines, describeSelector } from './describe';
import { type PublishFlags, reportPublished, selectorOf } from './publish';

interface CanaryFlags extends PublishFlags {
  id?: string;
}

async function running(api: Api, context: string, wantedId?: string): Promise<Canary> {
  const canary = await api.get<Canary>(route`/config/${context}/canary`);
  if (wantedId === undefined || wantedId === canary.id) return canary;
  throw new Failure(ExitCode.Conflict, 'conflict', `The canary of ${context} is now another one, ${canary.id}.`);
}

const pathOf = ({ context, id }: Canary): string => route`/config/${context}/canary/${id}`;

export function show(context: string, flags: ApiFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const canary = await running(api, context);
    const { id, author, startedAt, comment, selector, changes } = canary;
    const acks = await readAcks(api, { context, canary });
    print(flags, { ...canary, acks }, [
      safeLine(`Canary ${id} by ${author ?? '-'} since ${startedAt}${comment === null ? '' : `: ${comment}`}`),
      `It goes to ${describeSelector(selector)}.`,
      ...changeLines(changes),
      ...ackLines(acks),
    ]);
  });
}

export function select(context: string, flags: CanaryFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const selector = selectorOf(flags);
    if (selector === undefined) throw new Error('Give --canary-percent, --canary-id or --canary-metadata.');
    const canary = await api.send<Canary>('PUT', pathOf(await running(api, context)), selector);
    await reportPublished(api, { releases: [], canary }, flags);
  });
}

export function promote(context: string, flags: CanaryFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const release = await api.send<Release>('POST', `${pathOf(await running(api, context, flags.id))}/promote`);
    await reportPublished(api, { releases: [release], canary: null }, flags);
  });
}

export function abort(context: string, flags: CanaryFlags): Promise<void> {
  return withApi(flags, async (api) => {
    const canary = await running(api, context, flags.id);
    await api.send('POST', `${pathOf(canary)}/abort`, { comment: flags.comment });
    print(flags, { context, id: canary.id }, [`Aborted the canary of ${safeLine(context)}.`]);
  });
}
