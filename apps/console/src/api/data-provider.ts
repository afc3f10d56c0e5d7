import type {
  AuditDetail,
  AuditRow,
  Chart,
  ChartQuery,
  Check,
  CheckSettings,
  ConfigContext,
  ConfigValues,
  Consumer,
  Instance,
  InstanceFields,
  InstanceMatch,
  NewInstance,
  Override,
  OverrideChange,
  Overview,
  Release,
  ReleaseRequest,
  ReleaseSummary,
  Service,
  ServiceCredential,
  Session,
  TimelineEvent,
  Token,
  User,
} from '@quorate/contract';
import type { DataProvider, GetListParams, QueryFunctionContext } from 'react-admin';
import { accessApi } from './access-api';
import { coordinationApi } from './coordination-api';
import { apiUrl, get, getIfAny, getPage, patch, post, put, remove, route, type Query } from './http';

/** What each list holds. */
export interface Rows {
  services: Service;
  instances: Instance;
  matches: InstanceMatch;
  overrides: Override;
  consumers: Consumer;
  timeline: TimelineEvent;
  config: ConfigContext;
  releases: ReleaseSummary;
  sessions: Session;
  users: User;
  tokens: Token;
  credentials: ServiceCredential;
  audit: AuditRow;
}

/** A list's `meta`: the service or context that it belongs to. */
export interface ListScope {
  parent?: string;
}

const listUrls: Record<keyof Rows, (query: Query, parent: string) => string> = {
  services: (query) => apiUrl('/services', query),
  instances: (query, service) => apiUrl(route`/services/${service}/instances`, query),
  matches: (query) => apiUrl('/instances', query),
  overrides: (query, service) => apiUrl(route`/services/${service}/overrides`, query),
  consumers: (query, service) => apiUrl(route`/services/${service}/consumers`, query),
  timeline: (query, service) => apiUrl('/timeline', { ...query, service }),
  config: (query) => apiUrl('/config', query),
  releases: (query, context) => apiUrl(route`/config/${context}/releases`, query),
  sessions: (query) => apiUrl('/sessions', query),
  users: (query) => apiUrl('/users', query),
  tokens: (query) => apiUrl('/tokens', query),
  credentials: (query) => apiUrl('/credentials', query),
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
  const config = await getIfAny<ConfigValues>(apiUrl(route`/config/${context}`));
  if (!config) return { revision: 0, updatedAt: null, values: new Map() };
  return { revision: config.revision, updatedAt: config.updatedAt, values: new Map(Object.entries(config.values)) };
}

const instanceUrl = (service: string, id: string): string => apiUrl(route`/services/${service}/instances/${id}`);
const checkUrl = (service: string): string => apiUrl(route`/services/${service}/check`);

const unsupported = (resource: string): Promise<never> =>
  Promise.reject(new Error(`The API has no such operation on ${resource}`));

/** Lists go through react-admin's `getList`. Records and changes have typed verbs of their own. */
export const dataProvider = {
  supportAbortSignal: true,
  getList,
  ...accessApi,
  ...coordinationApi,
  getOverview: () => get<Overview>(apiUrl('/overview')),
  getService: (name: string) => getIfAny<Service>(apiUrl(route`/services/${name}`)),
  getInstance: (service: string, id: string) => getIfAny<Instance>(instanceUrl(service, id)),
  getCheck: (service: string) => getIfAny<Check>(checkUrl(service)),
  getChart: (query: ChartQuery) => get<Chart>(apiUrl('/timeline/chart', query)),
  getConfig,
  getRelease: (context: string, revision: number) =>
    get<Release>(apiUrl(route`/config/${context}/releases/${revision}`)),
  getAuditDetail: (id: string) => get<AuditDetail>(apiUrl(route`/audit/${id}`)),
  publish: (context: string, release: ReleaseRequest) =>
    post<Release>(apiUrl(route`/config/${context}/releases`), release),
  addInstance: (service: string, instance: NewInstance) =>
    post<Instance>(apiUrl(route`/services/${service}/instances`), instance),
  editInstance: (service: string, id: string, fields: InstanceFields) =>
    put<Instance>(instanceUrl(service, id), fields),
  removeInstance: (service: string, id: string) => remove(instanceUrl(service, id)),
  override: (service: string, id: string, change: OverrideChange) =>
    patch<void>(apiUrl(route`/services/${service}/overrides/${id}`), change),
  setCheck: (service: string, settings: CheckSettings) => put<Check>(checkUrl(service), settings),
  removeCheck: (service: string) => remove(checkUrl(service)),
  getOne: unsupported,
  getMany: unsupported,
  getManyReference: unsupported,
  create: unsupported,
  update: unsupported,
  updateMany: unsupported,
  delete: unsupported,
  deleteMany: unsupported,
} satisfies DataProvider;
