import type {
  AckQuery,
  AckReport,
  AppSchema,
  AuditAction,
  AuditRow,
  Canary,
  CanarySelector,
  ChangeSetPreview,
  ChangeSetRequest,
  ChangeSetResult,
  Comparison,
  ConfigContext,
  ConfigValues,
  Draft,
  DraftChange,
  EffectiveConfig,
  ImportPreview,
  ImportRequest,
  IssuedWebhook,
  NewWebhook,
  Proposal,
  Release,
  RevealedSecret,
  SchemaChange,
  Verdict,
} from '@quorate/contract';
import { apiUrl, get, getIfAny, patch, post, put, remove, route } from './http';

/** A context that nobody has published yet has revision 0 and no keys. */
export interface Published extends Pick<ConfigContext, 'revision' | 'protected' | 'hasCanary' | 'deleted'> {
  updatedAt: string | null;
  values: ReadonlyMap<string, string>;
  secretKeys: ReadonlySet<string>;
}

const UNPUBLISHED: Published = {
  revision: 0,
  updatedAt: null,
  protected: false,
  hasCanary: false,
  deleted: false,
  values: new Map(),
  secretKeys: new Set(),
};

async function getConfig(context: string): Promise<Published> {
  const config = await getIfAny<ConfigValues>(apiUrl(route`/config/${context}`));
  if (config) {
    return { ...config, values: new Map(Object.entries(config.values)), secretKeys: new Set(config.secretKeys) };
  }
  const deleted = await get<ConfigContext[]>(apiUrl('/config', { deleted: true, q: context, perPage: 10_000 }));
  return { ...UNPUBLISHED, ...deleted.find((one) => one.context === context) };
}

/** The audit rows of a canary that was aborted after the context's last release. */
async function getLastAbort(context: string): Promise<{ abort: AuditRow; start?: AuditRow } | null> {
  const last = async (action: AuditAction): Promise<AuditRow | undefined> =>
    (await get<AuditRow[]>(apiUrl('/audit', { target: context, action, perPage: 1 }))).at(0);
  const abort = await last('config.canary-abort');
  if (!abort) return null;
  const [start, release] = await Promise.all([last('config.canary-start'), last('config.release')]);
  return [start, release].some((row) => row && row.time > abort.time) ? null : { abort, start };
}

const draftUrl = (context: string): string => apiUrl(route`/drafts/${context}`);
const schemaUrl = (app: string): string => apiUrl(route`/schemas/${app}`);
const canaryPath = ({ context, id }: Canary): string => route`/config/${context}/canary/${id}`;

export const configApi = {
  getConfig,
  getEffective: (context: string) => get<EffectiveConfig>(apiUrl(route`/config/${context}/effective`)),
  compare: (context: string, other: string) =>
    get<Comparison>(apiUrl(route`/config/${context}/comparison`, { with: other })),
  getRelease: (context: string, revision: number) =>
    get<Release>(apiUrl(route`/config/${context}/releases/${revision}`)),
  reveal: (context: string, key: string) => post<RevealedSecret>(apiUrl(route`/config/${context}/reveal`), { key }),

  getDraft: (context: string) => get<Draft>(draftUrl(context)),
  changeDraft: (context: string, change: DraftChange) => patch<Draft>(draftUrl(context), change),
  discardDraft: (context: string) => remove(draftUrl(context)),

  preview: (changeSet: ChangeSetRequest) => post<ChangeSetPreview>(apiUrl('/change-sets/preview'), changeSet),
  previewImport: (request: ImportRequest) => post<ImportPreview>(apiUrl('/change-sets/import'), request),
  publish: (changeSet: ChangeSetRequest) => post<ChangeSetResult>(apiUrl('/change-sets'), changeSet),
  propose: (changeSet: ChangeSetRequest) => post<Proposal>(apiUrl('/proposals'), changeSet),
  getProposal: (id: string) => getIfAny<Proposal>(apiUrl(route`/proposals/${id}`)),
  approve: (id: string, verdict: Verdict) => post<ChangeSetResult>(apiUrl(route`/proposals/${id}/approve`), verdict),
  reject: (id: string, verdict: Verdict) => post<void>(apiUrl(route`/proposals/${id}/reject`), verdict),

  getAcks: (context: string, query: Partial<AckQuery>) => get<AckReport>(apiUrl(route`/config/${context}/acks`, query)),
  getCanary: (context: string) => getIfAny<Canary>(apiUrl(route`/config/${context}/canary`)),
  getLastAbort,
  retargetCanary: (canary: Canary, selector: CanarySelector) => put<Canary>(apiUrl(canaryPath(canary)), selector),
  promoteCanary: (canary: Canary) => post<Release>(apiUrl(`${canaryPath(canary)}/promote`)),
  abortCanary: (canary: Canary, verdict: Verdict) => post<void>(apiUrl(`${canaryPath(canary)}/abort`), verdict),

  getSchema: (app: string) => getIfAny<AppSchema>(schemaUrl(app)),
  setSchema: (app: string, change: SchemaChange) => put<AppSchema>(schemaUrl(app), change),
  removeSchema: (app: string) => remove(schemaUrl(app)),

  addWebhook: (webhook: Partial<NewWebhook>) => post<IssuedWebhook>(apiUrl('/webhooks'), webhook),
  deleteWebhook: (id: string) => remove(apiUrl(route`/webhooks/${id}`)),
};
