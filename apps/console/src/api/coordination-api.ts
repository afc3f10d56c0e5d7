import type {
  AclChange,
  AclPreview,
  Ensemble,
  EnsembleSeries,
  LockReport,
  NewZnode,
  SessionDetail,
  Znode,
  ZnodeAccess,
  ZnodeChild,
  ZnodeEdit,
  ZnodeFindings,
} from '@quorate/contract';
import { apiUrl, get, getIfAny, getPage, post, put, remove, route } from './http';

export const coordinationApi = {
  getEnsemble: () => get<Ensemble>(apiUrl('/ensemble')),
  getSeries: (after?: string) => get<EnsembleSeries>(apiUrl('/ensemble/series', { after })),
  getSession: (id: string) => getIfAny<SessionDetail>(apiUrl(route`/sessions/${id}`)),
  expireSession: (id: string) => remove(apiUrl(route`/sessions/${id}`)),
  getLocks: (path: string) => get<LockReport>(apiUrl('/locks', { path })),
  getZnode: (path: string) => get<Znode>(apiUrl('/znodes', { path })),
  getChildren: (path: string, perPage: number) => getPage<ZnodeChild>(apiUrl('/znodes/children', { path, perPage })),
  getZnodeAccess: (path: string) => get<ZnodeAccess>(apiUrl('/znodes/access', { path })),
  searchZnodes: (path: string, q: string) => get<ZnodeFindings>(apiUrl('/znodes/search', { path, q })),
  getWorldWritable: (path: string) => get<ZnodeFindings>(apiUrl('/znodes/world-writable', { path })),
  createZnode: (znode: Omit<NewZnode, 'force'>) => post<Znode>(apiUrl('/znodes'), znode),
  editZnode: (edit: ZnodeEdit) => put<Znode>(apiUrl('/znodes'), edit),
  deleteZnode: (path: string, version: number, recursive: boolean) =>
    remove(apiUrl('/znodes', { path, version, recursive })),
  previewAcl: (change: AclChange) => post<AclPreview>(apiUrl('/znodes/acl/preview'), change),
  setAcl: (change: AclChange) => put<Znode>(apiUrl('/znodes/acl'), change),
};
