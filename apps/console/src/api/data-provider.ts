import type {
  Abilities,
  AuditDetail,
  AuditRow,
  Chart,
  ChartQuery,
  Check,
  CheckSettings,
  ConfigContext,
  ConfigMatch,
  Consumer,
  DraftSummary,
  Instance,
  InstanceFields,
  InstanceMatch,
  NewInstance,
  Override,
  OverrideChange,
  Overview,
  ProposalSummary,
  ReleaseSummary,
  Service,
  ServiceCredential,
  Session,
  TimelineEvent,
  Token,
  User,
  Webhook,
} from '@quorate/contract';
import type { DataProvider, GetListParams, QueryFunctionContext } from 'react-admin';
import { accessApi } from './access-api';
import { configApi } from './config-api';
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
  keys: ConfigMatch;
  drafts: DraftSummary;
  proposals: ProposalSummary;
  webhooks: Webhook;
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
  keys: (query) => apiUrl('/config-search', query),
  drafts: (query) => apiUrl('/drafts', query),
  proposals: (query) => apiUrl('/proposals', query),
  webhooks: (query) => apiUrl('/webhooks', query),
  sessions: (query) => apiUrl('/sessions', query),
  users: (query) => apiUrl('/users', query),
  tokens: (query) => apiUrl('/tokens', query),
  credentials: (query) => apiUrl('/credentials', query),
  audit: (query) => apiUrl('/audit', query),
};

function getList(
  resource: string,
  { pagination, sort, filter, meta, signal }: GetListParams & QueryFunctionContext,
): ReturnType<typeof getPage<never>> {
  const query = { ...(filter as Query), ...pagination, sort: sort?.field, order: sort?.order.toLowerCase() };
  // The API has no list of all keys, only a search.
  if (resource === 'keys' && !(filter as Query).q) return Promise.resolve({ data: [], total: 0 });
  return getPage(listUrls[resource as keyof Rows](query, (meta as ListScope | undefined)?.parent ?? ''), signal);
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
  ...configApi,
  ...coordinationApi,
  getAbilities: () => get<Abilities>(apiUrl('/abilities')),
  getOverview: () => get<Overview>(apiUrl('/overview')),
  getService: (name: string) => getIfAny<Service>(apiUrl(route`/services/${name}`)),
  getInstance: (service: string, id: string) => getIfAny<Instance>(instanceUrl(service, id)),
  getCheck: (service: string) => getIfAny<Check>(checkUrl(service)),
  getChart: (query: ChartQuery) => get<Chart>(apiUrl('/timeline/chart', query)),
  getAuditDetail: (id: string) => get<AuditDetail>(apiUrl(route`/audit/${id}`)),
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
