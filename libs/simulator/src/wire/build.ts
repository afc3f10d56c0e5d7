import { type Change, type Mode, type NodeRead, OPEN_ACL, type Read, type Write } from './messages';

/** Short ways to write the common requests. */

export function create(path: string, data = '', mode: Mode = 'persistent'): Change & { op: 'create' } {
  return { op: 'create', path, data, acl: OPEN_ACL, mode, withStat: false };
}

export const setData = (path: string, data: string, version = -1): Change => ({ op: 'setData', path, data, version });
export const remove = (path: string, version = -1): Change => ({ op: 'delete', path, version });
export const getData = (path: string, watch = false): NodeRead => ({ op: 'getData', path, watch });
export const exists = (path: string, watch = false): NodeRead => ({ op: 'exists', path, watch });
export const getChildren = (path: string, watch = false): NodeRead => ({ op: 'getChildren', path, watch });
export const SYNC: Write = { op: 'sync', path: '/' };
export const PING: Read = { op: 'ping' };
export const CLOSE_SESSION: Write = { op: 'closeSession' };
