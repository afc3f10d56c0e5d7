import type { ChartQuery, EnsembleSeries, Identity } from '@quorate/contract';
import { MutationCache, QueryCache, QueryClient, queryOptions } from '@tanstack/react-query';
import { extendSeries } from '../ensemble/series';
import { authProvider, readIdentity } from './auth-provider';
import { dataProvider, type ListScope, type Rows } from './data-provider';
import { hasCode } from './http';

/** For what changes without an event: a znode anywhere in the tree, a member's zxid, a session's idle time. */
export const POLL_MS = 5000;

/** A refused login makes react-admin check it again, and so show the login page. */
export function noticeSignOut(error: unknown): void {
  authProvider.checkError(error).catch(() => queryClient.invalidateQueries({ queryKey: ['auth', 'checkAuth'] }));
}

export const queryClient = new QueryClient({
  queryCache: new QueryCache({ onError: (error, { queryKey }) => queryKey[0] !== 'auth' && noticeSignOut(error) }),
  mutationCache: new MutationCache({ onError: noticeSignOut }),
  defaultOptions: {
    // A browser that is offline still reaches an API on its own machine.
    mutations: { networkMode: 'always' },
    queries: {
      networkMode: 'always',
      retry: false,
      refetchOnWindowFocus: false,
      refetchInterval: ({ state }) => hasCode(state.error, 'unavailable', 'unreachable') && POLL_MS,
    },
  },
});

export type Subject =
  | keyof Rows
  | 'overview'
  | 'ensemble'
  | 'series'
  | 'check'
  | 'abilities'
  | 'identity'
  | 'znodes'
  | 'walk'
  | 'exposure'
  | 'acks';

/** The shape of react-admin's keys for lists, so that one rule tells which queries an event concerns. */
export type QueryKey = readonly [subject: Subject, verb: string, params?: { meta?: ListScope }];

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- the library tags the key with Data
function read<Data>(subject: Subject, verb: string, fetch: (known?: Data) => Promise<Data>, parent?: string) {
  const queryKey = [subject, verb, { meta: { parent } }] satisfies QueryKey;
  return queryOptions({ queryKey, queryFn: () => fetch(queryClient.getQueryData<Data>(queryKey)) });
}

const polled = <Options>(options: Options): Options => ({ ...options, refetchInterval: POLL_MS });

/** Every read of a single record, for `useQuery`. */
export const reads = {
  overview: () => read('overview', 'get', dataProvider.getOverview),
  identity: () => read<Identity>('identity', 'get', (known) => readIdentity(known === undefined)),
  exposure: () => read('exposure', 'get', dataProvider.getExposure),
  ensemble: () => polled(read('ensemble', 'get', dataProvider.getEnsemble)),
  series: () =>
    queryOptions({
      ...read<EnsembleSeries>('series', 'get', async (known) =>
        extendSeries(known, await dataProvider.getSeries(known?.samples.at(-1)?.time)),
      ),
      refetchInterval: ({ state }) => state.data?.intervalMs ?? POLL_MS,
    }),
  session: (id: string) => polled(read('sessions', `get ${id}`, () => dataProvider.getSession(id))),
  service: (name: string) => read('services', 'get', () => dataProvider.getService(name), name),
  abilities: () => ({ ...read('abilities', 'get', () => dataProvider.getAbilities()), staleTime: Infinity }),
  instance: (service: string, id: string) =>
    read('instances', `get ${id}`, () => dataProvider.getInstance(service, id), service),
  check: (service: string) => read('check', 'get', () => dataProvider.getCheck(service), service),
  chart: (query: ChartQuery) => ({
    ...read('timeline', `chart ${query.minutes} ${query.buckets}`, () => dataProvider.getChart(query), query.service),
    // Time moves on without an event.
    refetchInterval: Math.min(60_000, (query.minutes * 60_000) / query.buckets),
  }),
  config: (context: string) => read('config', 'get', () => dataProvider.getConfig(context), context),
  // What spans several contexts has no parent, so a change to any context is read.
  effective: (context: string) => read('config', `effective ${context}`, () => dataProvider.getEffective(context)),
  comparison: (context: string, other: string) =>
    read('config', `compare ${context}/${other}`, () => dataProvider.compare(context, other)),
  schema: (app: string) => read('config', `schema ${app}`, () => dataProvider.getSchema(app)),
  proposal: (id: string) => read('proposals', `get ${id}`, () => dataProvider.getProposal(id)),
  draft: (context: string) => ({
    ...read('drafts', 'get', () => dataProvider.getDraft(context), context),
    // No event tells of an edit in the author's other tab.
    refetchOnWindowFocus: true,
  }),
  canary: (context: string) => read('config', 'canary', () => dataProvider.getCanary(context), context),
  lastAbort: (context: string) => read('releases', 'last abort', () => dataProvider.getLastAbort(context), context),
  acks: (context: string, canary = false) =>
    read('acks', `get ${canary}`, () => dataProvider.getAcks(context, { canary }), context),
  release: (context: string, revision: number) =>
    read('releases', `get ${revision}`, () => dataProvider.getRelease(context, revision), context),
  znode: (path: string) => polled(read('znodes', 'get', () => dataProvider.getZnode(path), path)),
  children: (path: string, count: number) =>
    polled(read('znodes', `children ${count}`, () => dataProvider.getChildren(path, count), path)),
  znodeAccess: (path: string) => polled(read('znodes', 'access', () => dataProvider.getZnodeAccess(path), path)),
  znodeSearch: (path: string, text: string) =>
    read('walk', `search ${text}`, () => dataProvider.searchZnodes(path, text), path),
  worldWritable: (path: string) => read('walk', 'world-writable', () => dataProvider.getWorldWritable(path), path),
  locks: (path: string) => polled(read('walk', 'locks', () => dataProvider.getLocks(path), path)),
  auditDetail: (id: string) => read('audit', 'get', () => dataProvider.getAuditDetail(id), id),
};
