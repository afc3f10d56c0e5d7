import type {
  AuditDetail,
  AuditRow,
  ConfigContext,
  ConfigValues,
  Ensemble,
  Instance,
  Overview,
  Release,
  ReleaseRequest,
  ReleaseSummary,
  Service,
  Session,
  Znode,
  ZnodeChild,
} from '@quorate/contract';
import type { DataProvider, GetListParams, QueryFunctionContext } from 'react-admin';
import { apiUrl, get, getPage, hasCode, post, route, type Query } from './http';

/** What each list holds. */
export interface Rows {
  services: Service;
  instances: Instance;
  config: ConfigContext;
  releases: ReleaseSummary;
  sessions: Session;
  znodes: ZnodeChild;
  audit: AuditRow;
}

/** A list's `meta`: the service, context or znode that it belongs to. */
export interface ListScope {
  parent?: string;
}

const listUrls: Record<keyof Rows, (query: Query, parent: string) => string> = {
  services: (query) => apiUrl('/services', query),
  instances: (query, service) => apiUrl(route`/services/${service}/instances`, query),
  config: (query) => apiUrl('/config', query),
  releases: (query, context) => apiUrl(route`/config/${context}/releases`, query),
  sessions: (query) => apiUrl('/sessions', query),
  znodes: (query, path) => apiUrl('/znodes/children', { ...query, path }),
  audit: (query) => apiUrl('/audit', query),
};

/** A context that nobody has published yet has revision 0 and no keys. */
export interface Published {
  revision: number;
  updatedAt: string | null;
  values: ReadonlyMap<string, string>;
}

function getList(
  resource: string,
  { pagination, sort, filter, meta, signal }: GetListParams & QueryFunctionContext,
): ReturnType<typeof getPage<never>> {
  const query = { ...(filter as Query), ...pagination, sort: sort?.field, order: sort?.order.toLowerCase() };
  return getPage(listUrls[resource as keyof Rows](query, (meta as ListScope | undefined)?.parent ?? ''), signal);
}

async function getConfig(context: string): Promise<Published> {
  try {
    const { revision, updatedAt, values } = await get<ConfigValues>(apiUrl(route`/config/${context}`));
    return { revision, updatedAt, values: new Map(Object.entries(values)) };
  } catch (error) {
    if (hasCode(error, 'not-found')) return { revision: 0, updatedAt: null, values: new Map() };
    throw error;
  }
}

const unsupported = (resource: string): Promise<never> =>
  Promise.reject(new Error(`The API has no such operation on ${resource}`));

/** Lists go through react-admin's `getList`. Records and changes have typed verbs of their own. */
export const dataProvider = {
  supportAbortSignal: true,
  getList,
  getOverview: () => get<Overview>(apiUrl('/overview')),
  getEnsemble: () => get<Ensemble>(apiUrl('/ensemble')),
  getService: (name: string) => get<Service>(apiUrl(route`/services/${name}`)),
  getConfig,
  getRelease: (context: string, revision: number) =>
    get<Release>(apiUrl(route`/config/${context}/releases/${revision}`)),
  getZnode: (path: string) => get<Znode>(apiUrl('/znodes', { path })),
  getAuditDetail: (id: string) => get<AuditDetail>(apiUrl(route`/audit/${id}`)),
  publish: (context: string, release: ReleaseRequest) =>
    post<Release>(apiUrl(route`/config/${context}/releases`), release),
  getOne: unsupported,
  getMany: unsupported,
  getManyReference: unsupported,
  create: unsupported,
  update: unsupported,
  updateMany: unsupported,
  delete: unsupported,
  deleteMany: unsupported,
} satisfies DataProvider;
